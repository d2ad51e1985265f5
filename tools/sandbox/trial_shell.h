#pragma once

#include "tools/sandbox/host.h"

namespace antidrift::sandbox {

// A shell for the person who ran sudo, on a host where AntiDrift is in force and whose way out leads through
// `outside`. Returns the shell's exit code.
int run_trial_shell(const Namespaces& outside, bool with_browser);

}  // namespace antidrift::sandbox
