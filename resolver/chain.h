#pragma once

#include <optional>
#include <vector>

#include "policyd/core/fact.h"
#include "resolver/wire.h"

namespace antidrift::resolver {

// The records of an answer section that lead from a name to other names and to addresses, in any order.
class Chain {
 public:
  static constexpr size_t max_cnames = 16;

  explicit Chain(std::string_view message) : message_(message) {}

  // False if the record is of a type that matters here, and is malformed.
  bool add(const RecordFrame& record);

  // What lies on the way from `name`, and nothing else. Nothing at all for a loop, or past a Fact's limits.
  std::optional<Fact> follow(NameView name) const;

 private:
  struct Step {
    DomainName owner;
    bool cname = false;
    std::optional<DomainName> target;
    std::vector<Address> addresses;
  };

  std::string_view message_;
  std::vector<Step> steps_;
};

}  // namespace antidrift::resolver
