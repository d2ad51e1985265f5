#pragma once

#include <string>
#include <vector>

#include "tests/bench/cores.h"
#include "tools/sandbox/host.h"

namespace antidrift::bench {

inline constexpr uint16_t server_port = 7453;

// The names that the upstream has, each with an address of its own.
inline constexpr size_t known_names = 130'000;
std::string upstream_records();

// The names `first` to `first + count`: allowed ones, or denied ones.
struct Names {
  size_t first;
  size_t count;
  bool denied = false;
};

struct Tally {
  size_t right = 0;
  size_t wrong = 0;  // SERVFAIL and the like
  size_t lost = 0;
  Seconds time{};
};

// Asks port 53 of a host's loopback. It batches its socket calls, so that the server is what runs out of time.
class Load {
 public:
  Load(const sandbox::Host& host, bool echo);

  // Keeps a window of queries open, going round the names, until either limit.
  Tally flood(Names names, size_t most_queries, Seconds most_time);

  // Nothing unless the reply is the right one.
  std::optional<Seconds> ask(size_t name, bool denied = false);

 private:
  void send(const Descriptor& socket, Names names, size_t from, size_t count);
  size_t receive(const Descriptor& socket, Names names, Tally& tally);

  bool echo_;
  std::vector<Descriptor> sockets_;
  std::string bytes_;
};

// A server that does no work: the limit that the kernel sets.
[[noreturn]] void run_echo();

}  // namespace antidrift::bench
