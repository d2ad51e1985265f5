#include "policyd/supervisor/routing.h"

#include <algorithm>
#include <array>

#include "policyd/core/local_zones.h"

namespace antidrift {
namespace {

bool has_private_address(const Upstream& server) {
  constexpr std::array networks{"10.0.0.0/8",     "172.16.0.0/12", "192.168.0.0/16",
                                "169.254.0.0/16", "fc00::/7",      "fe80::/10"};
  return std::ranges::any_of(networks,
                             [&](const char* text) { return Network::parse(text).contains(server.address); });
}

bool is_on_this_machine(const Upstream& server) {
  return server.address.is_loopback();
}

bool has_route(const UpstreamPlan& plan, const DomainName& suffix) {
  return std::ranges::count(plan.routes, suffix, &UpstreamRoute::suffix) > 0;
}

void route_the_unclaimed(UpstreamPlan& plan, const std::vector<DomainName>& suffixes,
                         const std::vector<Upstream>& servers) {
  for (const DomainName& suffix : suffixes) {
    if (!servers.empty() && !has_route(plan, suffix)) plan.routes.push_back({suffix, servers});
  }
}

UpstreamPlan with_configured(UpstreamPlan plan, std::span<const Upstream> configured) {
  std::vector<Upstream> networks_own;
  if (const auto root = std::ranges::find(plan.routes, DomainName(), &UpstreamRoute::suffix);
      root != plan.routes.end()) {
    networks_own = std::move(root->servers);
    plan.routes.erase(root);
  }
  plan.routes.insert(plan.routes.begin(), {DomainName(), {configured.begin(), configured.end()}});
  // A server at home or on this machine was chosen for what it knows.
  if (std::ranges::any_of(configured, has_private_address) || std::ranges::any_of(configured, is_on_this_machine))
    return plan;

  std::erase_if(networks_own, is_on_this_machine);  // it would ask the resolver back
  route_the_unclaimed(plan, plan.search, networks_own);
  // One public server knows no more of local names than another, and may hear them in clear text.
  std::erase_if(networks_own, std::not_fn(has_private_address));
  route_the_unclaimed(plan, local_zones(), networks_own);
  return plan;
}

}  // namespace

UpstreamPlan choose_routes(UpstreamPlan resolv_conf, const std::optional<UpstreamPlan>& managed,
                           std::span<const Upstream> configured) {
  UpstreamPlan plan = managed.value_or(UpstreamPlan());
  if (!has_route(plan, DomainName())) {
    std::ranges::move(resolv_conf.routes, std::back_inserter(plan.routes));
    std::ranges::move(resolv_conf.search, std::back_inserter(plan.search));
  }
  return configured.empty() ? plan : with_configured(std::move(plan), configured);
}

}  // namespace antidrift
