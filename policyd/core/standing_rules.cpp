#include "policyd/core/standing_rules.h"

#include <algorithm>

#include "policyd/core/error.h"
#include "policyd/core/local_zones.h"

namespace antidrift {
namespace {

// What NetworkManager is set to fetch on the common distributions.
constexpr std::array connectivity_checks{
    "=nmcheck.gnome.org", "=networkcheck.kde.org",   "=network-test.debian.org", "=connectivity-check.ubuntu.com",
    "=fedoraproject.org", "=conncheck.opensuse.org", "=ping.archlinux.org",      "=ping.manjaro.org"};

constexpr std::array time_servers{"pool.ntp.org",        "ntp.ubuntu.com",    "ntp-bootstrap.ubuntu.com",
                                  "time.cloudflare.com", "time.google.com",   "=time1.google.com",
                                  "=time2.google.com",   "=time3.google.com", "=time4.google.com",
                                  "time.nist.gov",       "nts.netnod.se"};

}  // namespace

bool is_spared_by_guard(NameView name, NameView guard) {
  static const DomainName sign_in = DomainName::parse("accounts.youtube.com");
  return name.is_within(sign_in) && !guard.is_within(sign_in);
}

StandingRules::Builder::Builder() {
  for (const char* name : connectivity_checks) add(List::connectivity, parse_target(name));
  for (const char* name : time_servers) add(List::resolve_only, parse_target(name));
  for (const DomainName& zone : local_zones()) add(List::resolve_only, parse_target(zone.text()));
}

void StandingRules::Builder::add(List list, const Rule& rule) {
  if (const auto* address = rule.address()) {
    addresses_[static_cast<size_t>(list)].push_back(*address);
    return;
  }
  const auto& named = std::get<NameRule>(rule.target);
  names_.add(named.name, named.exact ? exact_flag(list) : subtree_flag(list));
  if (list == List::never_allow || list == List::guarded) return;
  for (NameView name = named.name; !name.is_root();) {
    name = name.parent();
    names_.add(name, list == List::references ? above_reference_flag : above_baseline_flag);
  }
}

StandingRules StandingRules::Builder::build() && {
  return std::move(*this).build([](NameIndex::Builder&& index) { return std::move(index).build(); });
}

StandingRules StandingRules::Builder::build(NameIndex (*keep)(NameIndex::Builder&&)) && {
  for (auto& list : addresses_) {
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  return {keep(std::move(names_)), std::move(addresses_)};
}

bool StandingRules::covers(List list, const Rule& rule) const {
  if (const auto* address = rule.address()) {
    // Comparing two long lists asks mostly about rules that both have.
    return std::ranges::binary_search(addresses_in(list), *address) ||
           std::ranges::any_of(addresses_in(list), [&](const auto& listed) { return listed.covers(*address); });
  }
  if (rule.name() == nullptr) return false;
  NameView name = rule.name()->name;
  if (rule.name()->exact && (names.find(name) & exact_flag(list)) != 0) return true;
  for (; !name.is_root(); name = name.parent()) {
    if ((names.find(name) & subtree_flag(list)) != 0)
      return list != List::guarded || !is_spared_by_guard(rule.name()->name, name);
  }
  return false;
}

void StandingRules::for_each(List list, const std::function<void(const Rule&)>& visit) const {
  names.for_each([&](NameView name, uint16_t flags) {
    if ((flags & subtree_flag(list)) != 0) visit({NameRule{DomainName(name)}});
    if ((flags & exact_flag(list)) != 0) visit({NameRule{DomainName(name), true}});
  });
  for (const auto& address : addresses_in(list)) visit({address});
}

}  // namespace antidrift
