#include "agent-x11/judge/tally.h"

#include <algorithm>

namespace antidrift::agent {

void Tally::turn_to(const std::optional<AppTime>& use, Deadline now) {
  const Duration spent = now - std::exchange(since_, now);
  const auto last = std::exchange(current_, use);
  if (!last) return;
  const auto key = [](const AppTime& time) {
    return std::tie(time.commitment_id, time.app, time.site, time.allowed);
  };
  const auto known = std::ranges::find(times_, key(*last), key);
  if (known != times_.end()) {
    known->time += spent;
  } else if (times_.size() < Heartbeat::max_times) {
    times_.emplace_back(*last).time = spent;
  }
}

}  // namespace antidrift::agent
