#pragma once

#include <sched.h>
#include <sys/types.h>

#include <chrono>

namespace antidrift::bench {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// A server has one core for all its processes. The load and the upstream share the other.
enum class Core { server, client };

// Keeps the calling thread on one core while it lives. Children made meanwhile stay there.
class [[nodiscard]] OnCore {
 public:
  explicit OnCore(Core core);
  OnCore(const OnCore&) = delete;
  OnCore& operator=(const OnCore&) = delete;
  ~OnCore();

 private:
  cpu_set_t before_{};
};

// These add up a process and all others in its session.
Seconds processor_time(pid_t leader);
double megabytes_in_use(pid_t leader);  // proportional set size

}  // namespace antidrift::bench
