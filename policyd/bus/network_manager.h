#pragma once

#include "policyd/bus/system_bus.h"

namespace antidrift {

// Follows NetworkManager, whenever it runs.
class NetworkManager {
 public:
  NetworkManager(SystemBus& bus, std::function<void()> on_dns_change);

  // The properties of its DnsManager.
  const std::optional<json::Document>& dns() const { return dns_; }

 private:
  void refresh();
  void take(std::optional<json::Value> dns);

  SystemBus& bus_;
  std::function<void()> on_dns_change_;
  std::optional<json::Document> dns_;
};

// Tells whether NetworkManager's own connectivity check finds a captive portal: at first, and at each change.
void follow_connectivity(SystemBus& bus, const std::function<void(bool behind_portal)>& tell);

}  // namespace antidrift
