#include "policyd/chain/verify.h"

#include <algorithm>

#include "policyd/chain/file.h"

namespace antidrift::chain {
namespace {

bool holds_record(std::span<const std::string> paths, uint64_t sequence) {
  return std::ranges::any_of(paths, [&](const auto& path) {
    bool found = false;
    read_lines(path, [&](std::string_view line) {
      const auto record = Record::read(line);
      found = record && record->sequence == sequence;
      return !found;
    });
    return found;
  });
}

}  // namespace

std::string_view Damage::kind_name() const {
  return kind == Kind::edited ? "edited" : kind == Kind::missing ? "missing" : "reordered";
}

std::string Damage::message() const {
  return "record " + std::to_string(sequence) + (kind == Kind::missing ? " is " : " was ") +
         std::string(kind_name()) + " (" + path + ", line " + std::to_string(line) + ")";
}

Verification verify(std::span<const std::string> paths, uint64_t first_sequence, const Head& anchor) {
  using enum Damage::Kind;
  Verification result{.head = {first_sequence - 1}};
  Damage place;
  const auto damaged = [&](Damage::Kind kind, uint64_t sequence) {
    result.damage = {kind, sequence, place.path, place.line};
    return false;
  };
  const auto check = [&](std::string_view line) {
    ++place.line;
    const uint64_t expected = result.head.sequence + 1;
    const auto record = Record::read(line);
    if (!record || !record->is_intact()) return damaged(edited, expected);
    if (record->sequence < expected) return damaged(reordered, record->sequence);
    if (record->sequence > expected) return damaged(holds_record(paths, expected) ? reordered : missing, expected);
    // What came before the first record may have been retired.
    if (record->previous_hash != result.head.hash && (result.records > 0 || first_sequence == 1)) {
      // The record before was given a fresh hash of its own, which this one does not vouch for.
      if (result.records > 0 && place.line > 1) --place.line;
      return damaged(edited, std::max<uint64_t>(expected - 1, 1));
    }
    if (record->sequence == anchor.sequence && record->hash != anchor.hash) return damaged(edited, expected);
    result.head.sequence = record->sequence;
    result.head.hash = record->hash;
    ++result.records;
    return true;
  };
  for (const auto& path : paths) {
    place.path = path;
    place.line = 0;
    read_lines(path, check);
    if (result.damage) return result;
  }
  ++place.line;
  if (result.head.sequence < anchor.sequence) damaged(missing, result.head.sequence + 1);
  return result;
}

}  // namespace antidrift::chain
