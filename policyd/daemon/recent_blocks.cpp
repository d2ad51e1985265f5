#include "policyd/daemon/recent_blocks.h"

#include <tuple>

namespace antidrift {
namespace {

constexpr size_t max_visits = 256;
constexpr size_t max_sites_listed = 100;
constexpr size_t max_names_listed = 20;

bool is_visit(Ground ground) {
  return ground == Ground::commitment || ground == Ground::expansion || ground == Ground::reference;
}

bool lists(std::span<const Rule> rules, const DomainName& name) {
  return std::ranges::any_of(
      rules, [&](const Rule& rule) { return rule.name() != nullptr && rule.name()->matches(name); });
}

// Of several, the smallest says most about the name, and would open least.
std::string bundle_with(const DomainName& name, const Bundles& bundles) {
  std::string found;
  size_t smallest = SIZE_MAX;
  for (const auto& [label, bundle] : bundles) {
    if (bundle.rules.size() >= smallest || !lists(bundle.rules, name)) continue;
    found = "@" + label;
    smallest = bundle.rules.size();
  }
  return found;
}

bool is_named_by_bundle(const DomainName& name, const Bundles& bundles) {
  const Rule exactly{NameRule{name, true}};
  return std::ranges::any_of(
      bundles, [&](const auto& bundle) { return std::ranges::count(bundle.second.rules, exactly) > 0; });
}

// Chromium asks for random single labels, and programs for reverse look-ups. Neither is a site.
bool is_site(const DomainName& name) {
  static const DomainName arpa = DomainName::parse("arpa");
  return !name.view().is_within(arpa) && !is_registry_suffix(name) && name.text().find('\\') == std::string::npos;
}

}  // namespace

void RecentBlocks::add(std::span<const QueryCount> counts) {
  // Under a flood only the end of the batch could be kept anyway.
  if (counts.size() > max_names) counts = counts.last(max_names);
  for (const auto& count : counts) {
    const auto* name = std::get_if<DomainName>(&count.target);
    if (name == nullptr || !is_visit(count.ground)) continue;
    visits_.push_back({count.first, *name});
    if (count.last != count.first) visits_.push_back({count.last, *name});
  }
  std::ranges::stable_sort(visits_, {}, &Visit::at);
  for (const auto& count : counts) {
    const auto* name = std::get_if<DomainName>(&count.target);
    if (name == nullptr || is_allowing(count.ground)) continue;
    Refusal& refusal = refusals_[*name];
    refusal.count += static_cast<int64_t>(count.count);
    refusal.last = count.last;
    for (const WallTime at : {count.last, count.first}) {
      const Visit* visit = visit_before(at);
      if (visit == nullptr) continue;
      refusal.after = site_of(visit->name);
      refusal.visited = visit->at;
      refusal.delay = at - visit->at;
    }
  }
  if (visits_.size() > max_visits) visits_.erase(visits_.begin(), visits_.end() - max_visits);
  if (refusals_.size() <= max_names) return;
  std::vector<WallTime> times;
  times.reserve(refusals_.size());
  for (const auto& [name, refusal] : refusals_) times.push_back(refusal.last);
  const auto cut = times.end() - max_names / 2;
  std::ranges::nth_element(times, cut);
  std::erase_if(refusals_, [&](const auto& entry) { return entry.second.last <= *cut; });
}

void RecentBlocks::clear() {
  refusals_.clear();
  visits_.clear();
}

const RecentBlocks::Visit* RecentBlocks::visit_before(WallTime time) const {
  const auto next = std::ranges::upper_bound(visits_, time, {}, &Visit::at);
  return next != visits_.begin() && time - next[-1].at <= follows_within ? &next[-1] : nullptr;
}

BlockedSites RecentBlocks::sites(WallTime now, const std::function<Ground(const DomainName&)>& ground_now,
                                 const Bundles& bundles, std::span<const Rule> chatter) const {
  // The latest page's needs come first, and among them what followed it soonest: the browser's own look-ups fall
  // into the same seconds only by chance.
  using Rank = std::tuple<bool, bool, WallTime, Duration>;
  std::map<std::tuple<std::string, Ground, bool>, std::pair<Rank, BlockedSite>> groups;
  for (const auto& [name, refusal] : refusals_) {
    if (now - refusal.last > memory || !is_site(name)) continue;
    const Ground ground = ground_now(name);
    if (is_allowing(ground)) continue;
    // Chromium asks for Google's search and sign-in by itself, but after an allowed page they may well be wanted.
    const bool background = lists(chatter, name) && (refusal.after.empty() || !is_named_by_bundle(name, bundles));
    std::string site = site_of(name);
    // Opening google.com would leave news.google.com guarded, so that is offered by its own name.
    const Ground site_ground = ground_now(DomainName::parse(site));
    if (site_ground != ground && (ground != Ground::unlisted || site_ground == Ground::guarded)) site = name.text();
    auto& [rank, group] = groups[{site, ground, background}];
    if (group.names.empty()) group = {.site = site, .ground = ground, .chatter = background};
    if (group.names.size() < max_names_listed) group.names.push_back(name.text());
    group.count += refusal.count;
    group.last = std::max(group.last, refusal.last);
    const bool follows = !background && !refusal.after.empty();
    const Rank own =
        follows ? Rank(true, true, refusal.visited, -refusal.delay) : Rank(!background, false, refusal.last, 0s);
    if (follows && own > rank) group.after = refusal.after;
    rank = std::max(rank, own);
  }
  std::vector<std::pair<Rank, BlockedSite>> ranked;
  ranked.reserve(groups.size());
  for (auto& [key, group] : groups) ranked.push_back(std::move(group));
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& group) { return group.first; });
  ranked.resize(std::min(ranked.size(), max_sites_listed));
  BlockedSites result;
  for (auto& group : ranked) {
    BlockedSite& site = result.sites.emplace_back(std::move(group.second));
    if (site.ground == Ground::unlisted) site.bundle = bundle_with(DomainName::parse(site.names.front()), bundles);
  }
  return result;
}

}  // namespace antidrift
