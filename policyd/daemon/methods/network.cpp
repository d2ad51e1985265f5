#include "policyd/daemon/methods/methods.h"
#include "policyd/firewall/other_tables.h"
#include "policyd/system/clock.h"

namespace antidrift {
namespace {

std::vector<std::string> proxy_problems(const Daemon& daemon) {
  return daemon.proxies.problems(daemon.guardian.policy(), daemon.appliance.firewall);
}

Diagnosis diagnosis_of(const Daemon& daemon) {
  const Appliance& appliance = daemon.appliance;
  Diagnosis diagnosis{
      .name_servers_from = daemon.settings.upstreams.empty() ? daemon.name_servers.source() : "resolver.upstreams",
      .dns_problems = daemon.name_servers.problems(),
      .proxy_problems = proxy_problems(daemon),
      .firewall_problems =
          conflicts_with_other_tables(appliance.options, !appliance.firewall.guest_networks().empty()),
      .agent_running = daemon.monitors.agent_is_there(boot_time()),
      .monitor_problems = daemon.monitors.problems(daemon.guardian.state(), boot_time())};
  for (const UpstreamHealth& upstream : appliance.resolver.health().upstreams) {
    diagnosis.name_servers.push_back(upstream.server.text());
    if (upstream.failing)
      diagnosis.dns_problems.push_back(fmt::format("{} is failing: {}.", upstream.server.text(), upstream.problem));
  }
  return diagnosis;
}

}  // namespace

void add_network_methods(Daemon& daemon) {
  Dispatcher& table = daemon.dispatcher;
  const auto add_portal_method = [&](const auto& method, Access access, void (*act)(Portal&)) {
    table.add(method, access, [&daemon, act](Nothing) {
      act(daemon.portal);
      return daemon.portal.state();
    });
  };
  add_portal_method(method::get_portal, Access::reads, [](Portal&) {});
  add_portal_method(method::check_portal, Access::reads, [](Portal& portal) { portal.check_now(); });
  add_portal_method(method::open_portal, Access::changes, [](Portal& portal) { portal.open(); });
  add_portal_method(method::close_portal, Access::changes,
                    [](Portal& portal) { portal.close("It was ended early."); });

  table.add(method::diagnose, Access::reads, [&](Nothing) { return diagnosis_of(daemon); });
  table.add(method::report_proxies, Access::reads, [&](Peer& peer, const ProxyReport& report) {
    const auto before = proxy_problems(daemon);
    daemon.proxies.take(peer.uid, report);
    if (proxy_problems(daemon) != before) daemon.publish_status();
    return Nothing();
  });
}

}  // namespace antidrift
