#pragma once

#include <poll.h>

#include <string>

#include "tools/audit/child.h"

namespace antidrift::audit {

// Carries one of the command's streams to where it would have gone, and keeps its beginning in a file. It never
// blocks, so that a slow reader holds back the command and not its signals.
class Relay {
 public:
  Relay(int destination, const std::string& file, const Capture& capture);

  int destination() const { return destination_; }
  Descriptor take_inlet() { return std::move(inlet_); }

  // What to wait for before step(). Its descriptor is negative once the stream has ended.
  pollfd awaited() const;
  void step();

  // Takes in what the pipe holds now, and no more: a process left in the background may keep it open for ever.
  void finish_reading();

  const CapturedStream& result() const { return result_; }

 private:
  void take_in(size_t most);

  int destination_;
  int64_t limit_;
  Descriptor inlet_;
  Descriptor outlet_;
  Descriptor log_;
  std::string pending_;
  CapturedStream result_;
};

}  // namespace antidrift::audit
