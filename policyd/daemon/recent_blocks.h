#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "policyd/core/query_count.h"
#include "policyd/protocol/queries.h"

namespace antidrift {

// What was refused lately, and after which allowed site. A page that half loads asks for its missing parts within
// moments of its own name, which the query log's totals cannot show.
class RecentBlocks {
 public:
  static constexpr size_t max_names = 2000;
  static constexpr Duration memory = 15min;
  static constexpr Duration follows_within = 5s;

  void add(std::span<const QueryCount> counts);
  void clear();

  // `ground_now` judges a name afresh, so that what has been allowed since is left out.
  BlockedSites sites(WallTime now, const std::function<Ground(const DomainName&)>& ground_now,
                     const Bundles& bundles, std::span<const Rule> chatter) const;

 private:
  struct Refusal {
    int64_t count = 0;
    WallTime last;
    std::string after;
    WallTime visited;  // when `after` was asked for
    Duration delay{0};
  };
  struct Visit {
    WallTime at;
    DomainName name;
  };

  const Visit* visit_before(WallTime time) const;

  std::map<DomainName, Refusal> refusals_;
  std::vector<Visit> visits_;  // oldest first
};

}  // namespace antidrift
