#include "policyd/core/aliases.h"

#include <algorithm>

namespace antidrift {

bool Aliases::add(NameView origin, NameView target) {
  if (origin == target) return false;
  if (const auto found = by_target_.find(target); found != by_target_.end()) {
    entries_.splice(entries_.end(), entries_, found->second);
  } else {
    if (entries_.size() == max_targets) {
      by_target_.erase(entries_.front().target);
      entries_.pop_front();
    }
    entries_.push_back({DomainName(target), {}});
    by_target_.emplace(entries_.back().target, std::prev(entries_.end()));
  }
  auto& origins = entries_.back().origins;
  const auto known = std::ranges::find(origins, origin, &DomainName::view);
  if (known != origins.end()) {
    std::rotate(known, known + 1, origins.end());
    return false;
  }
  if (origins.size() == max_origins) origins.erase(origins.begin());
  origins.emplace_back(origin);
  return true;
}

std::span<const DomainName> Aliases::origins_of(NameView target) const {
  const auto found = by_target_.find(target);
  return found == by_target_.end() ? std::span<const DomainName>() : found->second->origins;
}

void Aliases::for_each(const std::function<void(NameView, NameView)>& visit) const {
  for (const auto& entry : entries_) {
    for (const auto& origin : entry.origins) visit(origin, entry.target);
  }
}

}  // namespace antidrift
