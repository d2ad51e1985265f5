#pragma once

#include "tests/bench/contenders.h"
#include "tests/bench/cores.h"
#include "tests/bench/figures.h"
#include "tools/sandbox/network.h"

namespace antidrift::bench {

struct Results {
  Figures speed;
  Figures cost;  // processor time, which other work on the machine disturbs less
  Figures changes;
};

// Each adds one sample to its figures, from a server that has just started.
void measure_answers(const sandbox::Network& network, const Contender& contender, Seconds length, Results& results);
void measure_policy_changes(const sandbox::Network& network, Results& results);

}  // namespace antidrift::bench
