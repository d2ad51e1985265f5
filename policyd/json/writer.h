#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace antidrift::json {

// Writes one JSON value, on one line.
class Writer {
 public:
  Writer();
  ~Writer();

  void begin_object();
  void end_object();
  void begin_list();
  void end_list();
  void key(std::string_view name);
  void null();
  void boolean(bool value);
  void integer(int64_t value);
  void string(std::string_view value);
  void raw(std::string_view json);

  std::string text() const;
  std::string line() &&;  // the text and a line feed, in one copy

 private:
  struct Output;
  std::unique_ptr<Output> out_;
};

}  // namespace antidrift::json
