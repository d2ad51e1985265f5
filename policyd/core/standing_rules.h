#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "policyd/core/name_index.h"
#include "policyd/core/rule.h"

namespace antidrift {

enum class List {
  never_allow,
  always_allow,
  guarded,
  references,
  connectivity,  // the desktop's check for a working network: opened on TCP port 80 only
  resolve_only,  // local names and time servers: answered, and nothing is opened for them
};
inline constexpr size_t list_count = 6;

// Google's sign-in passes through a host under youtube.com that serves nothing else. A guard on a name above such a
// host does not reach it.
bool is_spared_by_guard(NameView name, NameView guard);

// The rules that come from root's configuration and the baseline, and so do not change with the commitment.
struct StandingRules {
  NameIndex names;
  std::array<std::vector<AddressRule>, list_count> addresses;  // by List, each sorted

  // The flags in `names`.
  static constexpr uint16_t subtree_flag(List list) { return static_cast<uint16_t>(1U << (2 * int(list))); }
  static constexpr uint16_t exact_flag(List list) { return static_cast<uint16_t>(2U << (2 * int(list))); }
  static constexpr uint16_t above_baseline_flag = 1U << (2 * list_count);
  static constexpr uint16_t above_reference_flag = 2U << (2 * list_count);

  const std::vector<AddressRule>& addresses_in(List list) const { return addresses[static_cast<size_t>(list)]; }

  // Whether one rule on the list matches all that `rule` does.
  bool covers(List list, const Rule& rule) const;

  void for_each(List list, const std::function<void(const Rule&)>& visit) const;

  class Builder {
   public:
    Builder();                              // starts with the baseline's own names
    void add(List list, const Rule& rule);  // not a bundle
    StandingRules build() &&;
    StandingRules build(NameIndex (*keep)(NameIndex::Builder&&)) &&;  // with the names wherever `keep` puts them

   private:
    NameIndex::Builder names_;
    std::array<std::vector<AddressRule>, list_count> addresses_;
  };
};

}  // namespace antidrift
