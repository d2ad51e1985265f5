#include "tools/sandbox/try.h"

#include "tools/sandbox/isolation.h"
#include "tools/sandbox/tour.h"
#include "tools/sandbox/trial_shell.h"

namespace antidrift::sandbox {

int run_try(const TryOptions& options) {
  const Namespaces outside;
  isolate();
  if (!options.tour) return run_trial_shell(outside, options.browser);
  run_tour();
  return 0;
}

}  // namespace antidrift::sandbox
