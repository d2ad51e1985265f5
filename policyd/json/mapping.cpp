#include "policyd/json/mapping.h"

namespace antidrift::json::detail {

Duration read_duration(Value value) {
  constexpr int64_t longest = int64_t{1} << 50;
  const int64_t count = value.as_integer();
  if (count < -longest || count > longest) fail(Fault::malformed, "{} ms is out of range", count);
  return Duration(count);
}

void rethrow_under(std::string_view key, const Error& error) {
  // A message about what the person typed stands better alone.
  if (error.fault() != Fault::malformed) throw error;
  fail(Fault::malformed, "{}: {}", key, error.what());
}

void refuse_other_keys(Value object, const std::vector<std::string_view>& known) {
  const auto members = object.members();
  for (auto member = members.begin(); member != members.end(); ++member) {
    const auto key = member->first;
    if (std::ranges::count(known, key) == 0) fail(Fault::malformed, "unknown key {}", quote(key));
    if (std::any_of(members.begin(), member, [&](const auto& earlier) { return earlier.first == key; })) {
      fail(Fault::malformed, "the key {} is given twice", quote(key));
    }
  }
}

}  // namespace antidrift::json::detail
