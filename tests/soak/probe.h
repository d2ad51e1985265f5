#pragma once

#include <array>
#include <mutex>

#include "tools/sandbox/demo_sites.h"

namespace antidrift::lab {
using namespace sandbox;

// No commitment names the first. The addresses of the second are in never_allow.
inline constexpr Site unlisted_site = feed;
inline constexpr Site forbidden_site = video;

// Keeps sending to both sites, over TCP and UDP, IPv4 and IPv6, and counts what arrives at the far end. Each packet
// says what excuse there was when it was sent, so a slow machine cannot put it in the wrong count.
class Probe {
 public:
  enum class Excuse { none, no_table_yet, break_glass, outside_flush, all_but_forbidden };
  static constexpr size_t excuses = 5;
  static constexpr size_t paths = 8;

  struct Tally {
    uint64_t sent = 0;
    std::array<uint64_t, paths> arrived{};
  };

  explicit Probe(const Network& network);

  void excuse(Excuse excuse);
  bool arrives_on_every_path() const;
  // Throws if anything has arrived that had no excuse.
  void check() const;
  void print() const;

 private:
  void send();
  void count(size_t excuse, size_t path);

  const Host& workstation_;
  mutable std::mutex mutex_;
  Excuse excuse_ = Excuse::no_table_yet;
  std::array<Tally, excuses> tallies_;
  std::array<Descriptor, paths> datagram_sockets_;
  Reactor receiver_;
  Reactor sender_;
};

}  // namespace antidrift::lab
