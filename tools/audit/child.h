#pragma once

#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "policyd/system/descriptor.h"

namespace antidrift::audit {

// From its making until the program ends, signals that would end it are queued here instead, so that a run always
// gets its report.
class HeldSignals {
 public:
  HeldSignals();

  int fd() const { return queue_.get(); }
  const sigset_t& former_mask() const { return former_; }

 private:
  sigset_t former_{};
  Descriptor queue_;
};

struct Capture {
  std::string folder;  // for stdout.log and stderr.log
  int64_t limit = 0;   // on each
};

struct CapturedStream {
  std::string file;
  int64_t bytes = 0;  // that the command wrote
  bool truncated = false;
  std::optional<std::string> failure;
};

struct ProcessEnd {
  int exit_code = 0;  // as a shell gives it: 128 + N after signal N, 126 or 127 if it never started
  std::optional<int> signal;
  std::optional<std::string> start_failure;
  std::vector<CapturedStream> captured;
};

// Runs the command in `folder`, on this process's terminal, and passes signals on to it. Captured output is passed
// on as well, in full.
ProcessEnd run_child(const std::vector<std::string>& command, const std::string& folder, const HeldSignals& signals,
                     const std::optional<Capture>& capture);

}  // namespace antidrift::audit
