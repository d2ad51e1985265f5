#include "policyd/firewall/inspection.h"

#include <algorithm>

#include "policyd/firewall/layout.h"

namespace antidrift {
namespace {

const nft::Set& set_or_empty(const nft::Ruleset& held, const std::string& name) {
  static const nft::Set empty;
  return held.sets.contains(name) ? held.sets.at(name) : empty;
}

}  // namespace

FirewallStatus summarise_table(const nft::Ruleset& held, const Policy* policy, Deadline now) {
  FirewallStatus status{.installed = true, .glass = layout::glass_in(held, now)};
  const nft::Timers& gates = set_or_empty(held, layout::gates).timers;
  for (const auto& [grant, left] : gates) status.gates.push_back({grant, left});
  for (const auto& [id, left] : set_or_empty(held, layout::hold).timers) status.hold_left = left;

  nft::Keys open;
  for (const nft::Family family : layout::families) {
    status.blocked_addresses += set_or_empty(held, layout::set_name(layout::blocked_names, family)).keys.size();
    for (const Grant& grant : policy != nullptr ? policy->grants() : std::span<const Grant>()) {
      if (grant.deadline && !gates.contains(grant.id)) continue;
      const nft::Keys& keys = set_or_empty(held, layout::set_name(layout::grant_stem(grant.id), family)).keys;
      open.insert(keys.begin(), keys.end());
    }
  }
  status.open_addresses = open.size();
  return status;
}

bool is_same_glass(const std::optional<Opening>& held, const std::optional<Opening>& backed, Deadline now) {
  constexpr Duration leeway = 2s;
  if (!backed) return !held;
  const Opening found = held.value_or(Opening{now, now});
  const auto near = [&](Deadline a, Deadline b) {
    return std::chrono::abs(std::max(a, now) - std::max(b, now)) < leeway;
  };
  return near(found.from, backed->from) && near(found.until, backed->until);
}

}  // namespace antidrift
