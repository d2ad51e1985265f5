#pragma once

#include <list>
#include <span>
#include <unordered_map>
#include <vector>

#include "policyd/core/domain_name.h"

namespace antidrift {

// Which names led to a name, by CNAME or by an HTTPS or SVCB target. It is allowed while one of them is.
// Bounded: the targets and origins that were seen longest ago go first.
class Aliases {
 public:
  static constexpr size_t max_targets = 16384;
  static constexpr size_t max_origins = 16;  // of one target

  Aliases() = default;
  Aliases(const Aliases&) = delete;
  Aliases& operator=(const Aliases&) = delete;

  // Returns whether this is news.
  bool add(NameView origin, NameView target);
  std::span<const DomainName> origins_of(NameView target) const;
  bool empty() const { return entries_.empty(); }

  // Oldest first, so that adding them in this order gives the same table.
  void for_each(const std::function<void(NameView origin, NameView target)>& visit) const;

 private:
  struct Entry {
    DomainName target;
    std::vector<DomainName> origins;
  };
  std::list<Entry> entries_;
  std::unordered_map<NameView, std::list<Entry>::iterator, NameHash> by_target_;
};

}  // namespace antidrift
