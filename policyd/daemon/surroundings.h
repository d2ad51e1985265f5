#pragma once

#include <map>

#include "policyd/daemon/network_manager.h"
#include "policyd/daemon/portal.h"
#include "policyd/daemon/resolved.h"

namespace antidrift {

struct FirewallNews;

// Keeps the appliance in step with the network that the machine is on, and with the programs that manage it.
class Surroundings {
 public:
  // It uses nothing of the daemon but its bus until start().
  explicit Surroundings(Daemon& daemon);

  // Adds its descriptors and its methods.
  void start();

  void on_policy_change() { resolved_.flush_cache(); }
  void on_upstreams_change() { portal_.check_soon(); }
  void on_firewall(const FirewallNews& news);

  void add_to(Status& status) const;

 private:
  void add_methods();
  void follow_dns();
  void drop_caches();
  std::vector<std::string> dns_problems() const;
  std::vector<std::string> proxy_problems() const;
  Diagnosis diagnosis() const;

  Daemon& daemon_;
  Resolved resolved_;
  NetworkManager network_manager_;
  Portal portal_;
  Alarm links_settled_;
  std::optional<UpstreamPlan> routes_;  // as one of the managers has them
  std::map<uid_t, std::vector<Proxy>> proxies_;
};

}  // namespace antidrift
