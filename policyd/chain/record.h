#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// One line of a chain:  {"sequence":N,<the caller's members>,"previous_hash":"<hex>","hash":"<hex>"}
// `hash` is the SHA-256 of every byte before `,"hash"`, so it covers all fields, and checking it needs no JSON
// parser.
namespace antidrift::chain {

inline constexpr size_t hash_size = 64;

// The end of a chain. An empty chain has the default one.
struct Head {
  uint64_t sequence = 0;
  std::string hash = std::string(hash_size, '0');

  bool operator==(const Head&) const = default;
};

struct Record {
  std::string_view line;  // without its newline
  uint64_t sequence = 0;
  std::string_view previous_hash;
  std::string_view hash;

  // Nothing if the line does not have a record's shape.
  static std::optional<Record> read(std::string_view line);

  bool is_intact() const;
  Head head() const { return {sequence, std::string(hash)}; }
};

// The line, with its newline, that puts a non-empty one-line JSON object after `head`. Moves `head` to it.
std::string link(Head& head, std::string_view object);

std::string sha256_hex(std::string_view bytes);

}  // namespace antidrift::chain
