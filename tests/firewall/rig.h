#pragma once

#include <gmock/gmock.h>

#include "policyd/firewall/break_glass.h"
#include "policyd/firewall/firewall.h"
#include "policyd/system/clock.h"
#include "tests/lab/harness/lab.h"

namespace antidrift::lab {

inline constexpr uid_t resolver_user = 60001;
inline constexpr uid_t exempt_user = 60002;

std::vector<Rule> rules(std::initializer_list<std::string_view> texts);
Fact fact_about(const Site& site);

PolicySnapshot commitment(std::initializer_list<std::string_view> allowed, Level level = Level::block);
PolicySnapshot review();

// For a timer that a test waits out: long enough to see first that things work.
inline constexpr Duration short_while = 1500ms;

// A real Firewall on the workstation of a make-believe network. The test's thread stays in the workstation.
class Rig : public testing::Test {
 protected:
  Rig();

  void stand(List list, std::string_view rule) { standing.emplace_back(list, Rule::parse(rule)); }
  void apply(const PolicySnapshot& snapshot);
  void learn(std::initializer_list<Site> sites);
  void restart();
  void nft(const std::string& commands) const;

  // Waits until the firewall has news that satisfies `wanted`.
  FirewallNews await(const std::function<bool(const FirewallNews&)>& wanted);
  std::optional<Opening> backed() const;

  // New TCP and UDP exchanges in both families: "open", "refused", or each result if they differ.
  static std::string reach_from(const Host& from, sandbox::Addresses to, uint16_t port = echo_port);
  std::string reach(sandbox::Addresses to, uint16_t port = echo_port) const { return reach_from(here, to, port); }
  std::string reach(const Site& site, uint16_t port = echo_port) const { return reach(site.address, port); }

  // One in each family, seen to be flowing.
  static std::vector<Flow> flows(const Host& from, Transport transport, sandbox::Addresses to,
                                 uint16_t port = stream_port);

  sandbox::Network network;
  const Host& here = network.workstation;
  EchoServer echo{network.internet, {echo_port, 80, 123, 853, 4460}};
  StreamServer streams{network.internet};
  Visit visit = here.enter();
  FirewallOptions options;
  std::vector<std::pair<List, Rule>> standing;
  std::optional<Firewall> firewall;
};

// Sockets that the thread makes meanwhile belong to this user.
class AsUser {
 public:
  explicit AsUser(uid_t user);
  ~AsUser();
};

}  // namespace antidrift::lab
