#pragma once

namespace antidrift::sandbox {

struct TryOptions {
  bool tour = false;     // a checked walk-through on built-in demo sites, in place of a shell
  bool browser = false;  // beside the shell, with a throwaway profile
};

// Runs the programs beside this one in a private network, and returns the exit code. Call it as root, before any
// thread is started. It throws an Error or std::system_error if the sandbox cannot be set up.
int run_try(const TryOptions& options);

}  // namespace antidrift::sandbox
