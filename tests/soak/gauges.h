#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "tools/sandbox/appliance.h"

namespace antidrift::lab {
using namespace sandbox;

// Readings of what must not grow, taken once a round while the same processes run.
class Gauges {
 public:
  void read_process(const std::string& name, pid_t pid);
  void read_kernel(const Host& workstation);
  void read_disk(const Appliance& appliance);

  // Compares the earlier half of the readings with the later half, and returns the names of those that grew.
  std::vector<std::string> grown() const;
  void print() const;

 private:
  enum class Shape {
    level,     // a request in progress adds to it, so its lowest reading must not rise
    sawtooth,  // it fills and is trimmed, so its highest must not rise by more than a twentieth and the allowance
    capped,    // it follows the machine's speed, and must stay within the allowance
    climbing,  // it may gain the allowance in each round
  };
  struct Gauge {
    std::string name;
    Shape shape;
    int64_t allowance;
    std::vector<int64_t> readings;

    std::pair<int64_t, int64_t> halves() const;
    int64_t limit() const;
  };

  void note(const std::string& name, int64_t reading, Shape shape, int64_t allowance = 0);

  std::vector<Gauge> gauges_;
};

}  // namespace antidrift::lab
