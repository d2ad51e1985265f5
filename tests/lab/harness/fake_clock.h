#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "tools/sandbox/host.h"

namespace antidrift::lab {
using namespace sandbox;

// Moves the clocks of the programs that are started with environment(), through libfaketime. The machine's own
// clock and the kernel's timers are not affected.
class FakeClock {
 public:
  enum class Moves {
    wall_clock,  // as when someone sets the time
    all_clocks,  // as when the machine has slept
  };

  FakeClock(const Host& host, Moves moves);

  std::vector<std::string> environment() const;
  void set_offset(std::chrono::seconds offset) const;

 private:
  std::string path_;
  Moves moves_;
};

}  // namespace antidrift::lab
