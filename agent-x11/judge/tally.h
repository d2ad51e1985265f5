#pragma once

#include "policyd/protocol/desktop.h"

namespace antidrift::agent {

// Adds up time per application between heartbeats, in bounded space.
class Tally {
 public:
  // From `now` on, time goes to `use`.
  void turn_to(const std::optional<AppTime>& use, Deadline now);
  // Leaves out the time since the last turn, which the machine slept through.
  void skip_to(Deadline now) { since_ = now; }

  const std::vector<AppTime>& times() const { return times_; }
  void clear() { times_.clear(); }

 private:
  std::optional<AppTime> current_;
  Deadline since_;
  std::vector<AppTime> times_;
};

}  // namespace antidrift::agent
