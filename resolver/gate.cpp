#include "resolver/gate.h"

#include <algorithm>

namespace antidrift::resolver {

void Gate::set_policy(std::optional<NameIndex> names, PolicySnapshot snapshot) {
  if (names) standing_ = std::make_shared<const StandingRules>(StandingRules{std::move(*names)});
  policy_.emplace(standing_, std::move(snapshot));
}

void Gate::add_alias(NameView origin, NameView target) {
  aliases_.add(origin, target);
  for (NameView name = target; name.labels() > 2;) {
    name = name.parent();
    below_.add(target, name);
  }
}

Verdict Gate::judge(NameView name, Deadline now) const {
  const GrantMask live = policy_->live_grants(now);
  Verdict verdict = policy_->judge(name, live, aliases_);
  if (!verdict.allowed() && !verdict.above_allowed && !below_.empty()) {
    verdict.above_allowed = std::ranges::any_of(
        below_.origins_of(name), [&](NameView alias) { return policy_->judge(alias, live, aliases_).allowed(); });
  }
  return verdict;
}

}  // namespace antidrift::resolver
