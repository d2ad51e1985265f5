#include "tests/firewall/rig.h"

#include <poll.h>
#include <sys/fsuid.h>

#include <sstream>

namespace antidrift::lab {

std::vector<Rule> rules(std::initializer_list<std::string_view> texts) {
  std::vector<Rule> parsed;
  for (const auto text : texts) parsed.push_back(Rule::parse(text));
  return parsed;
}

Fact fact_about(const Site& site) {
  return {DomainName::parse(site.name), {Address::parse(site.address.v4), Address::parse(site.address.v6)}};
}

PolicySnapshot commitment(std::initializer_list<std::string_view> allowed, Level level) {
  return {.runtime_state = RuntimeState::active,
          .enforcement_level = level,
          .allowed_context = {.domains = rules(allowed)},
          .deadline = boot_time() + 1h,
          .hold_until = boot_time() + 2h};
}

PolicySnapshot review() {
  return {.runtime_state = RuntimeState::review, .deadline = boot_time() + 1h, .hold_until = boot_time() + 1h};
}

Rig::Rig()
    : options{.resolver_uid = resolver_user,
              .exempt_uids = {exempt_user},
              .admin_delay = short_while,
              .break_glass = short_while,
              .run_dir = scratch_folder() + "/run",
              .state_dir = scratch_folder() + "/state"} {
  // Tests provoke ICMP errors faster than the kernel would send them.
  here.sysctl("net/ipv4/icmp_ratemask", "0");
  here.sysctl("net/ipv6/icmp/ratelimit", "0");
  restart();
}

void Rig::apply(const PolicySnapshot& snapshot) {
  StandingRules::Builder builder;
  for (const auto& [list, rule] : standing) builder.add(list, rule);
  firewall->apply(std::make_shared<Policy>(std::make_shared<StandingRules>(std::move(builder).build()), snapshot),
                  backed());
}

void Rig::learn(std::initializer_list<Site> sites) {
  std::vector<Fact> facts;
  for (const Site& site : sites) facts.push_back(fact_about(site));
  ASSERT_TRUE(firewall->learn(facts));
}

void Rig::restart() {
  firewall.emplace(options);
}

void Rig::nft(const std::string& commands) const {
  here.must({"nft", "-f", "-"}, {.input = commands + "\n"});
}

FirewallNews Rig::await(const std::function<bool(const FirewallNews&)>& wanted) {
  while (ready(firewall->fd(), POLLIN, patience)) {
    FirewallNews news = firewall->pump([this] { return backed(); });
    if (wanted(news)) return news;
  }
  throw std::runtime_error("the firewall had no such news");
}

std::optional<Opening> Rig::backed() const {
  return backed_opening(read_override_requests(options, current_time()));
}

std::string Rig::reach_from(const Host& from, sandbox::Addresses to, uint16_t port) {
  std::ostringstream each;
  std::set<Reach> results;
  for (const char* address : {to.v4, to.v6}) {
    for (const Transport transport : {Transport::tcp, Transport::udp}) {
      const Reach result = probe(from, address, transport, port);
      each << address << (transport == Transport::tcp ? " tcp " : " udp ") << result << "; ";
      results.insert(result);
    }
  }
  return results.size() == 1 ? testing::PrintToString(*results.begin()) : each.str();
}

std::vector<Flow> Rig::flows(const Host& from, Transport transport, sandbox::Addresses to, uint16_t port) {
  std::vector<Flow> both;
  for (const char* address : {to.v4, to.v6}) {
    EXPECT_EQ(both.emplace_back(from, transport, address, port).greeted(), Reach::open) << address;
  }
  return both;
}

AsUser::AsUser(uid_t user) {
  setfsuid(user);
}

AsUser::~AsUser() {
  setfsuid(0);
}

}  // namespace antidrift::lab
