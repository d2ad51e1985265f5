#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// RapidJSON behind a header that compiles quickly. A value of the wrong type is an Error, never an assertion.
namespace antidrift::json {

inline constexpr int max_depth = 16;

// A view into a Document.
class Value {
 public:
  bool is_null() const;
  bool is_string() const;
  bool as_bool() const;
  int64_t as_integer() const;
  double as_number() const;
  std::string_view as_string() const;
  std::vector<Value> items() const;
  std::vector<std::pair<std::string_view, Value>> members() const;

  std::optional<Value> find(std::string_view key) const;
  Value operator[](std::string_view key) const;  // an Error if it is missing

  std::string text() const;

 private:
  friend class Document;
  explicit Value(const void* node) : node_(node) {}
  const void* node_;
};

class Document {
 public:
  // Throws an Error with Fault::malformed for bad syntax, bad UTF-8, or nesting past max_depth.
  explicit Document(std::string_view text);

  Value root() const;
  Value operator[](std::string_view key) const { return root()[key]; }

 private:
  struct Tree;
  std::shared_ptr<Tree> tree_;
};

}  // namespace antidrift::json
