#include "policyd/daemon/surroundings.h"

#include <net/if.h>

#include "policyd/daemon/daemon.h"
#include "policyd/firewall/other_tables.h"
#include "policyd/system/clock.h"
#include "policyd/system/file.h"

namespace antidrift {
namespace {

// systemd-resolved hears of a link when policyd does, and may not have acted on it yet.
constexpr Duration link_settling_time = 100ms;

bool uses_nss_resolve() {
  const std::string text = read_file_if_present("/etc/nsswitch.conf").value_or("");
  return std::ranges::any_of(split(text, "\n"), [](std::string_view line) {
    return line.starts_with("hosts:") &&
           std::ranges::count(split(line.substr(0, line.find('#')), ": \t"), "resolve") > 0;
  });
}

// A proxy on this machine is none of these, since its own connections are judged.
std::string_view why_proxy_is_reachable(const Daemon& daemon, const Rule& server) {
  constexpr std::string_view local = "is on the local network";
  constexpr std::string_view allowed = "is allowed";
  if (const auto* address = server.address()) {
    const AddressFacts facts =
        daemon.appliance.firewall.describe({address->network, Transport::tcp, address->ports});
    return !facts.open || address->network.first().is_loopback() ? "" : facts.local ? local : allowed;
  }
  const NameView name = server.name()->name;
  const Policy& policy = daemon.guardian.policy();
  const Verdict verdict = policy.judge(name, policy.live_grants(boot_time()));
  if (!verdict.allowed() || name.is_within(DomainName::parse("localhost"))) return "";
  return verdict.ground == Ground::baseline ? local : allowed;
}

std::vector<Proxy> checked_proxies(const ProxyReport& report) {
  if (report.proxies.size() > ProxyReport::max_proxies)
    invalid("the limit is {} proxies", ProxyReport::max_proxies);
  std::vector<Proxy> proxies;
  for (const auto& [source, server] : report.proxies) {
    if (server.find_first_of("@/") != std::string::npos) invalid("a proxy is reported as its host and port alone");
    parse_target(server);
    proxies.push_back({required_line(source, "the proxy's source"), required_line(server, "the proxy")});
  }
  return proxies;
}

}  // namespace

Surroundings::Surroundings(Daemon& daemon)
    : daemon_(daemon),
      resolved_(daemon.bus, [this] { follow_dns(); }),
      network_manager_(
          daemon.bus, [this] { follow_dns(); }, [this] { portal_.check_soon(); }),
      portal_(daemon, [this] { drop_caches(); }) {}

void Surroundings::start() {
  daemon_.server.watch(resolved_.fd(), [this] { resolved_.pump(); });
  daemon_.server.watch(portal_.fd(), [this] { portal_.pump(); });
  daemon_.server.watch(links_settled_.fd(), [this] {
    links_settled_.set({});
    resolved_.refresh();
    follow_dns();
  });
  add_methods();
}

void Surroundings::add_methods() {
  Dispatcher& table = daemon_.dispatcher;
  const auto add_portal_method = [&](const auto& method, Access access, const std::function<void()>& act) {
    table.add(method, access, [this, act](Nothing) {
      act();
      return portal_.state();
    });
  };
  add_portal_method(method::get_portal, Access::reads, [] {});
  add_portal_method(method::check_portal, Access::reads, [this] { portal_.check_now(); });
  add_portal_method(method::open_portal, Access::changes, [this] { portal_.open(); });
  add_portal_method(method::close_portal, Access::changes, [this] { portal_.close("It was ended early."); });
  table.add(method::diagnose, Access::reads, [this](Nothing) { return diagnosis(); });
  table.add(method::report_proxies, Access::reads, [this](Peer& peer, const ProxyReport& report) {
    const auto proxies = checked_proxies(report);
    const auto before = proxy_problems();
    proxies_.erase(0);  // what root reports is the person's settings, seen through sudo
    proxies_[peer.uid] = proxies;
    if (proxy_problems() != before) daemon_.publish_status();
    return Nothing();
  });
}

void Surroundings::on_firewall(const FirewallNews& news) {
  if (news.links_changed && (resolved_.routes() || routes_)) links_settled_.set(boot_time() + link_settling_time);
  if (news.network_changed) drop_caches();  // another network's server may have the same address as the last one's
  if (news.moved) portal_.moved();
}

void Surroundings::follow_dns() {
  const auto has_default_route = [&](const std::string& link) {
    return std::ranges::count(daemon_.appliance.firewall.uplinks(), if_nametoindex(link.c_str())) > 0;
  };
  const auto& managed = network_manager_.dns();
  auto routes = managed ? routes_of_network_manager(managed->root(), has_default_route) : std::nullopt;
  if (!routes) routes = resolved_.routes();
  if (routes == routes_) return;
  routes_ = std::move(routes);
  daemon_.appliance.resolver.set_upstreams(routes_);
  resolved_.flush_cache();  // it may have asked while the resolver still had the old servers
}

void Surroundings::drop_caches() {
  daemon_.appliance.resolver.drop_cache();
  resolved_.flush_cache();
}

std::vector<std::string> Surroundings::dns_problems() const {
  const auto uses_tls = [](const UpstreamRoute& route) {
    return std::ranges::any_of(route.servers, &Upstream::tls);
  };
  const auto& routes = resolved_.routes();
  if (!routes || std::ranges::none_of(routes->routes, uses_tls) || !uses_nss_resolve()) return {};
  return {
      "systemd-resolved insists on DNS over TLS, which would go round the resolver and is refused, so most "
      "programs "
      "resolve nothing. Set DNSOverTLS=no in resolved.conf, and name the tls:// server in resolver.upstreams."};
}

std::vector<std::string> Surroundings::proxy_problems() const {
  std::map<std::string, std::vector<std::string>> sources;
  for (const auto& [uid, proxies] : proxies_) {
    for (const auto& [source, server] : proxies) {
      if (std::ranges::count(sources[server], source) == 0) sources[server].push_back(source);
    }
  }
  std::vector<std::string> problems;
  for (const auto& [server, settings] : sources) {
    const std::string_view why = why_proxy_is_reachable(daemon_, parse_target(server));
    if (why.empty()) continue;
    problems.push_back(fmt::format("The proxy {} ({}) {}, so whatever goes through it is not filtered.", server,
                                   join(settings, ", "), why));
  }
  return problems;
}

void Surroundings::add_to(Status& status) const {
  status.portal = portal_.state().portal;
  if (status.portal) {
    status.degraded.emplace_back(
        status.portal->opening
            ? "The network is open for signing in to a captive portal; it closes once you have."
            : "A captive portal keeps sites from loading. Run `antidrift portal` to sign in to this network.");
  }
  for (const auto& problems : {dns_problems(), proxy_problems()}) {
    status.degraded.insert(status.degraded.end(), problems.begin(), problems.end());
  }
}

Diagnosis Surroundings::diagnosis() const {
  const Appliance& appliance = daemon_.appliance;
  Diagnosis diagnosis{.name_servers_from = !daemon_.settings.upstreams.empty() ? "resolver.upstreams"
                                           : !routes_                          ? "resolv.conf"
                                           : routes_ == resolved_.routes()     ? "systemd-resolved"
                                                                               : "NetworkManager",
                      .dns_problems = dns_problems(),
                      .proxy_problems = proxy_problems(),
                      .firewall_problems = conflicts_with_other_tables(
                          appliance.options, !appliance.firewall.guest_networks().empty()),
                      .agent_running = daemon_.monitors.agent_is_there(boot_time()),
                      .monitor_problems = daemon_.monitors.problems(daemon_.guardian.state(), boot_time())};
  for (const UpstreamHealth& upstream : appliance.resolver.health().upstreams) {
    diagnosis.name_servers.push_back(upstream.server.text());
    if (upstream.failing)
      diagnosis.dns_problems.push_back(fmt::format("{} is failing: {}.", upstream.server.text(), upstream.problem));
  }
  return diagnosis;
}

}  // namespace antidrift
