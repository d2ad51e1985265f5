#pragma once

#include "policyd/daemon/system_bus.h"

namespace antidrift {

// Follows NetworkManager, whenever it runs.
class NetworkManager {
 public:
  // `on_portal` is called when its own connectivity check has met one.
  NetworkManager(SystemBus& bus, std::function<void()> on_dns_change, std::function<void()> on_portal);

  // The properties of its DnsManager.
  const std::optional<json::Document>& dns() const { return dns_; }

 private:
  void refresh();
  void take(std::optional<json::Value> dns);

  SystemBus& bus_;
  std::function<void()> on_dns_change_;
  std::optional<json::Document> dns_;
};

}  // namespace antidrift
