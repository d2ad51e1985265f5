#include "nft/ruleset.h"

#include <algorithm>
#include <cstring>

namespace antidrift::nft {
namespace {

// More than the kernel's rounding of a timeout to clock ticks.
constexpr std::chrono::milliseconds timer_rounding(50);

bool holds_expression(const Expression& held, const Expression& wanted) {
  return held.kind == wanted.kind && std::ranges::includes(held.attributes, wanted.attributes);
}

bool holds_set(const Set& held, const Set& wanted, Depth depth) {
  const auto was_set = [&](const auto& timer) {
    const auto set = wanted.timers.find(timer.first);
    return set != wanted.timers.end() && timer.second <= set->second + timer_rounding;
  };
  return held.type == wanted.type && held.kind == wanted.kind && std::ranges::all_of(held.timers, was_set) &&
         (depth == Depth::without_keys || (held.keys == wanted.keys && held.bounds == wanted.bounds));
}

template <class Part, class Holds>
std::optional<std::string> compare_parts(const std::string& noun, const std::map<std::string, Part>& held,
                                         const std::map<std::string, Part>& wanted, Holds holds_part) {
  const auto say = [&](const std::string& name, const char* what) { return noun + " " + name + what; };
  for (const auto& [name, part] : wanted) {
    if (!held.contains(name)) return say(name, " is missing");
    if (!holds_part(held.at(name), part)) return say(name, " was changed");
  }
  for (const auto& [name, part] : held) {
    if (!wanted.contains(name)) return say(name, " was added");
  }
  return std::nullopt;
}

}  // namespace

Key::Key(std::span<const uint8_t> bytes) : size_(static_cast<uint8_t>(std::min(bytes.size(), sizeof bytes_))) {
  std::copy_n(bytes.begin(), size_, bytes_.begin());
}

Key::Key(uint32_t number) : size_(sizeof number) {
  std::memcpy(bytes_.data(), &number, sizeof number);
}

uint32_t Key::number() const {
  uint32_t number = 0;
  std::memcpy(&number, bytes_.data(), sizeof number);
  return number;
}

std::optional<Key> Key::next() const {
  Key next = *this;
  for (size_t i = size_; i-- > 0;) {
    if (++next.bytes_[i] != 0) return next;
  }
  return std::nullopt;
}

size_t KeyHash::operator()(const Key& key) const noexcept {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(key.bytes().data()), key.bytes().size()});
}

Set Set::of_ranges(KeyType type, std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::first);
  Set set{.type = type, .kind = Kind::ranges};
  for (const auto& [first, last] : ranges) {
    std::optional<Key> end = last.next();
    if (set.bounds.empty() || set.bounds.back() < first) {
      set.bounds.push_back(first);
    } else {
      if (end) end = std::max(*end, set.bounds.back());
      set.bounds.pop_back();
    }
    if (!end) break;  // open to the highest address
    set.bounds.push_back(*end);
  }
  return set;
}

Set Set::of_timers(const Timers& timers) {
  Set set{.kind = Kind::timers, .timers = timers};
  std::erase_if(set.timers, [](const auto& timer) { return timer.second.count() <= 0; });
  return set;
}

bool holds(const Chain& held, const Chain& wanted) {
  return held.hook == wanted.hook && std::ranges::equal(held.rules, wanted.rules, [](const Rule& a, const Rule& b) {
           return a.comment == b.comment && std::ranges::equal(a.expressions, b.expressions, holds_expression);
         });
}

std::optional<std::string> find_difference(const Ruleset& held, const Ruleset& wanted, Depth depth) {
  if (held.flags != wanted.flags) return "the table is dormant, or owned by another program";
  if (auto difference = compare_parts("chain", held.chains, wanted.chains, holds)) return difference;
  return compare_parts("set", held.sets, wanted.sets,
                       [&](const Set& a, const Set& b) { return holds_set(a, b, depth); });
}

}  // namespace antidrift::nft
