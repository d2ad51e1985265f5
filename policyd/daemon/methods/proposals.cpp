#include "policyd/daemon/methods/proposals.h"

namespace antidrift {
namespace {

struct Service {
  std::string_view kind;
  std::string_view words;  // with which a part of its names begins
  std::array<uint16_t, 5> ports;
};

// Not "mail": a name like that is as often web mail, which is no background service.
constexpr std::array<Service, 3> services{{
    {"a VPN",
     "vpn openvpn wireguard tailscale zerotier mullvad nordvpn protonvpn",
     {500, 1194, 4500, 41641, 51820}},
    {"backups", "backup borg restic rsync tarsnap backblaze syncthing", {873, 22000}},
    {"mail", "imap smtp pop3 jmap", {143, 465, 587, 993, 995}},
}};

bool looks_like(const Service& service, const Rule& target) {
  if (const auto* address = target.address())
    return address->ports && address->ports->first != 0 &&
           std::ranges::count(service.ports, address->ports->first) > 0;
  const std::string name = target.text();
  return std::ranges::any_of(split(name, ".-"), [&](std::string_view part) {
    return std::ranges::any_of(split(service.words, " "),
                               [&](std::string_view word) { return part.starts_with(word); });
  });
}

std::optional<Proposal> proposal_for(const QueryRow& row, const Ruling& ruling) try {
  const Rule target = Rule::parse(row.name);
  for (const List list : {List::always_allow, List::never_allow, List::guarded, List::resolve_only}) {
    if (ruling.standing->covers(list, target)) return std::nullopt;
  }
  for (const auto& service : services) {
    if (looks_like(service, target)) return Proposal{target.text(), std::string(service.kind), row.count};
  }
  const auto updates = ruling.bundles.find("os-updates");

  if (updates == ruling.bundles.end() || !any_covers(updates->second.rules, target)) return std::nullopt;
  return Proposal{target.text(), "system updates", row.count};
} catch (const Error&) {
  return std::nullopt;  // what was asked for is no rule, like `com`
}

}  // namespace

Proposals proposals_from(std::span<const QueryRow> seen, const Settings& settings, const Ruling& ruling) {
  constexpr size_t most = 40;
  Proposals proposals{.path = settings.path};
  for (const auto& row : seen) {
    const auto proposal = proposal_for(row, ruling);
    if (proposal && std::ranges::count(proposals.items, proposal->rule, &Proposal::rule) == 0)
      proposals.items.push_back(*proposal);
    if (proposals.items.size() == most) break;
  }
  std::ranges::stable_sort(proposals.items, {}, &Proposal::kind);
  std::vector<std::string> entries;
  entries.reserve(settings.always_allow.size() + proposals.items.size());
  for (const auto& entry : settings.always_allow) entries.push_back(json::to_text(entry.text()));
  for (const auto& proposal : proposals.items) entries.push_back(json::to_text(proposal.rule));
  proposals.line = fmt::format("always_allow = [{}]", join(entries, ", "));
  return proposals;
}

}  // namespace antidrift
