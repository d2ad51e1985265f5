#include "policyd/firewall/layout.h"

namespace antidrift::layout {

std::string set_name(std::string_view stem, nft::Family family) {
  return std::string(stem) + (family == nft::Family::v4 ? "_v4" : "_v6");
}

std::string grant_stem(uint32_t grant_id) {
  return "grant_" + std::to_string(grant_id);
}

nft::Set glass_timers(const std::optional<Opening>& opening, Deadline now) {
  if (!opening) return nft::Set::of_timers({});
  return nft::Set::of_timers({{glass_opens, opening->from - now}, {glass_closes, opening->until - now}});
}

std::optional<Opening> glass_in(const nft::Ruleset& held, Deadline now) {
  if (!held.sets.contains(glass)) return std::nullopt;
  nft::Timers timers = held.sets.at(glass).timers;
  if (!timers.contains(glass_closes)) return std::nullopt;
  return Opening{now + timers[glass_opens], now + timers[glass_closes]};
}

}  // namespace antidrift::layout
