#pragma once

#include "policyd/bus/dns_routes.h"
#include "policyd/bus/system_bus.h"

namespace antidrift {

// Follows systemd-resolved, whenever it runs.
class Resolved {
 public:
  Resolved(SystemBus& bus, std::function<void()> on_change);

  // Call pump() whenever fd() is readable.
  int fd() const { return files_.get(); }
  void pump();

  // Reads its settings again.
  void refresh();

  // With nss-resolve it stands in front of the resolver, and would go on giving the old verdicts.
  void flush_cache();

  const std::optional<UpstreamPlan>& routes() const { return routes_; }

 private:
  void on_presence(bool present);
  void read_links(ResolvedProperties properties, std::vector<int64_t> unread);
  void finish(const std::optional<ResolvedProperties>& properties);

  SystemBus& bus_;
  std::function<void()> on_change_;
  Descriptor files_;
  bool present_ = false;
  bool reading_ = false;
  bool outdated_ = false;  // what is being read has changed already
  std::optional<UpstreamPlan> routes_;
};

}  // namespace antidrift
