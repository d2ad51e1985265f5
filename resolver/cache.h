#pragma once

#include <list>
#include <unordered_map>

#include "policyd/core/time.h"
#include "resolver/answer.h"

namespace antidrift::resolver {

// Whole answers by question. Past its budget, the one that was used longest ago goes first.
class Cache {
 public:
  static constexpr size_t max_bytes = 8 << 20;
  static constexpr Duration longest_staleness = 24h;
  static constexpr uint32_t stale_ttl = 30;  // RFC 8767

  struct Hit {
    const Answer* answer = nullptr;
    uint32_t age = 0;
    bool wants_refresh = false;  // it is popular and about to expire; said only once
  };

  // `reported` is the weight of all facts sent to policyd: so far here, and before this answer's own in store().
  Hit find(Question question, Deadline now, uint64_t reported);
  void store(Question question, Answer answer, Deadline now, std::optional<uint64_t> reported);

  // An expired answer, for when no upstream gives a new one. Its addresses must be reported again.
  std::optional<Finding> find_stale(Question question, Deadline now) const;

  void clear();

 private:
  struct Entry {
    std::string key;
    Answer answer;
    Deadline stored;
    Deadline unusable;    // even when stale
    uint64_t window_end;  // policyd may forget its addresses once this much has been reported
    uint32_t hits = 0;
    bool refreshing = false;

    size_t size() const;
  };
  void erase(std::list<Entry>::iterator entry);

  std::list<Entry> entries_;
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
  size_t bytes_ = 0;
};

}  // namespace antidrift::resolver
