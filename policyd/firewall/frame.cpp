#include "policyd/firewall/frame.h"

#include <netinet/in.h>
// After <netinet/in.h>, which the kernel's headers then defer to.
#include <linux/netfilter.h>
#include <linux/netfilter/nf_conntrack_common.h>

#include <algorithm>

#include "policyd/firewall/kept_options.h"
#include "policyd/firewall/layout.h"

namespace antidrift::layout {
namespace {

using namespace nft;
using nft::Rule;

constexpr const char* unfiltered_users = "unfiltered_users";
constexpr const char* resolver_port_chain = "resolver_port";

constexpr int before_conntrack = -300;

Rule accept_if_glass_is_open() {
  return timer_runs(glass, glass_closes) + timer_runs(glass, glass_opens, Is::not_in) + nft::accept();
}

Rule to_port(uint8_t transport, uint16_t number) {
  return protocol(transport) + port(End::destination, number);
}

Rule with_address(Family in, End end, std::string_view stem) {
  return family(in) + address(in, end, set_name(stem, in));
}

// A redirected query leaves a conntrack entry for its source port. If the resolver then drew the same port for the
// same server, its own query would follow that entry back to itself. A zone keeps the two apart.
Chain zone_chain(const FirewallOptions& options) {
  return {Hook{"filter", NF_INET_LOCAL_OUT, before_conntrack},
          {to_port(IPPROTO_UDP, 53) + from_user(unfiltered_users) + set_original_zone(options.resolver_port)}};
}

Chain own_redirect_chain(const FirewallOptions& options) {
  Chain chain{Hook{"nat", NF_INET_LOCAL_OUT, before_other_nat},
              {from_user(unfiltered_users) + nft::accept(), accept_if_glass_is_open()}};
  for (const uint8_t transport : {IPPROTO_UDP, IPPROTO_TCP}) {
    // A socket that talks to a link-local server is bound to that link, and cannot reach ::1.
    chain.rules.push_back(family(Family::v6) + to_link_local() + to_port(transport, 53) +
                          redirect_to_source(options.resolver_port));
    chain.rules.push_back(to_port(transport, 53) + redirect(options.resolver_port));
  }
  return chain;
}

// A bridge's own DNS server, or one in another guest, knows the guests' names; what it asks upstream is redirected.
Chain guest_redirect_chain(const FirewallOptions& options) {
  Chain chain{Hook{"nat", NF_INET_PRE_ROUTING, before_other_nat}, {accept_if_glass_is_open()}};
  for (const Family in : families) {
    chain.rules.push_back(with_address(in, End::destination, guests) + nft::accept());
  }
  for (const uint8_t transport : {IPPROTO_UDP, IPPROTO_TCP}) {
    chain.rules.push_back(to_port(transport, 53) + from_link(guest_links) + not_to_this_machine() +
                          redirect(options.resolver_port));
  }
  return chain;
}

Chain output_chain() {
  return {Hook{"filter", NF_INET_LOCAL_OUT},
          {on_loopback(End::destination) + nft::accept(),
           // A redirected packet still shows the interface that it was going to leave by.
           family(Family::v4) + to_loopback(Family::v4) + nft::accept(),
           family(Family::v6) + to_loopback(Family::v6) + nft::accept(), from_user(unfiltered_users) + go_to(pass),
           accept_if_glass_is_open(), go_to(outgoing)}};
}

Chain input_chain(const FirewallOptions& options) {
  return {Hook{"filter", NF_INET_LOCAL_IN},
          {on_loopback(End::source) + nft::accept(),
           port(End::destination, options.resolver_port) + jump(resolver_port_chain), accept_if_glass_is_open(),
           go_to(incoming)}};
}

// Finds the end that is not ours, which is the one to judge.
Chain forward_chain() {
  Chain chain{Hook{"filter", NF_INET_FORWARD}, {accept_if_glass_is_open()}};
  for (const Family in : families) {
    const Rule to_guest = with_address(in, End::destination, guests);
    chain.rules.insert(chain.rules.end(),
                       {to_guest + address(in, End::source, set_name(guests, in)) + nft::accept(),
                        to_guest + go_to(incoming), with_address(in, End::source, local) + go_to(outgoing),
                        with_address(in, End::destination, local) + go_to(incoming)});
  }
  chain.rules.insert(chain.rules.end(), {is_reply(true) + go_to(incoming), go_to(outgoing)});
  return chain;
}

}  // namespace

Ruleset make_frame(const FirewallOptions& options) {
  Ruleset frame;
  Set& users = frame.sets[unfiltered_users] = {KeyType::user_id};
  if (options.resolver_uid) users.keys.emplace(*options.resolver_uid);
  for (const uid_t user : options.exempt_uids) users.keys.emplace(user);

  frame.chains = {
      {"zones", zone_chain(options)},
      {"redirect_own", own_redirect_chain(options)},
      {"redirect_guests", guest_redirect_chain(options)},
      {"output", output_chain()},
      {"input", input_chain(options)},
      {"forward", forward_chain()},
      // The resolver listens on every address, and is for this machine and its guests only.
      {resolver_port_chain,
       {.rules = {from_link(guest_links) + status(IPS_DST_NAT) + go_to(pass),
                  protocol(IPPROTO_TCP) + reject_with_reset(), protocol(IPPROTO_UDP) + reject_as_prohibited()}}},
      // Two rules, because the first stops short on a packet that conntrack has no entry for.
      {pass, {.rules = {set_mark(passed_bit), nft::accept()}}},
      {notes, options_as_notes(options)},
  };
  return frame;
}

bool has_sound_frame(const Ruleset& held, const FirewallOptions& options) {
  const Ruleset frame = make_frame(options);
  const auto is_held = [&](const auto& chain) {
    return held.chains.contains(chain.first) && holds(held.chains.at(chain.first), chain.second);
  };
  const auto is_foreign_hook = [&](const auto& chain) {
    return chain.second.hook && !frame.chains.contains(chain.first);
  };
  return held.flags == 0 && std::ranges::all_of(frame.chains, is_held) &&
         std::ranges::none_of(held.chains, is_foreign_hook) && held.sets.at(glass).kind == Set::Kind::timers;
}

}  // namespace antidrift::layout
