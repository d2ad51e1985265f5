#include "policyd/core/snapshot.h"

namespace antidrift {

PolicySnapshot expand_bundles(PolicySnapshot snapshot, const Bundles& bundles) {
  const auto expand = [&](std::vector<Rule>& rules) { rules = expand_bundles(rules, bundles); };
  expand(snapshot.allowed_context.domains);
  expand(snapshot.allowed_context.blocked_domains);
  for (auto& expansion : snapshot.expansions) expand(expansion.domains);
  return snapshot;
}

}  // namespace antidrift
