#include "policyd/settings/loosenings.h"

#include <algorithm>
#include <bitset>
#include <set>

#include "policyd/core/error.h"

namespace antidrift {
namespace {

constexpr size_t minutes_in_day = size_t{24} * 60;
using Week = std::bitset<7 * minutes_in_day>;

Week minutes_of(const std::vector<OpenHours>& hours) {
  Week week;
  for (const auto& window : hours) {
    for (size_t day = 0; day < 7; ++day) {
      if (!window.days.has(std::chrono::local_days(std::chrono::days(day)))) continue;
      for (auto minute = window.from; minute < window.until; ++minute)
        week.set((day * minutes_in_day + static_cast<size_t>(minute.count())) % week.size());
    }
  }
  return week;
}

bool gains(const auto& before, const auto& after) {
  return std::ranges::any_of(after, [&](const auto& item) { return std::ranges::count(before, item) == 0; });
}

// Whether a change to each key loosens. A change to a key that is not here does, so a new key is safe by default.
std::map<std::string_view, bool> verdicts(const Settings& now, const Settings& next) {
  const Limits& old = now.limits;
  const Limits& limits = next.limits;
  return {
      {"daemon.users", gains(now.users, next.users)},
      {"daemon.run_dir", now.run_dir != next.run_dir},
      {"daemon.state_dir", now.state_dir != next.state_dir},
      {"resolver.port", false},
      {"resolver.user", now.resolver_user != next.resolver_user},
      // A name server decides which addresses an allowed name opens.
      {"resolver.upstreams", now.upstreams != next.upstreams},
      {"network.portal_opening", next.portal_opening > now.portal_opening},
      {"web.port", false},
      // The lists are compared rule by rule, with their bundles and files.
      {"policy.always_allow", false},
      {"policy.never_allow", false},
      {"policy.guarded", false},
      {"policy.references", false},
      {"policy.time_servers", false},
      {"policy.required_monitors", gains(next.required_monitors, now.required_monitors)},
      {"policy.exempt_users", gains(now.exempt_users, next.exempt_users)},
      {"policy.open_hours", (minutes_of(next.open_hours) & ~minutes_of(now.open_hours)).any()},
      {"limits.admin_delay", limits.admin_delay < old.admin_delay},
      {"limits.override_window", limits.override_window > old.override_window},
      {"limits.break_glass", limits.break_glass > old.break_glass},
      {"limits.agent_grace", limits.agent_grace > old.agent_grace},
      {"limits.on_expiry", limits.on_expiry == OnExpiry::review && old.on_expiry != OnExpiry::review},
      {"limits.planning", limits.planning > old.planning},
      {"limits.review", limits.review > old.review},
      {"limits.max_timebox", limits.max_timebox > old.max_timebox},
      {"limits.max_expansion", limits.max_expansion > old.max_expansion},
      {"limits.max_pause", limits.max_pause > old.max_pause},
      {"limits.free_expansions", limits.free_expansions > old.free_expansions},
      {"limits.expansion_wait", limits.expansion_wait < old.expansion_wait},
      {"limits.guarded_wait", limits.guarded_wait < old.guarded_wait},
      {"limits.violations_to_lock", limits.violations_to_lock > old.violations_to_lock},
      // Keeping less of the event log is deleting it.
      {"retention.events", next.event_retention < now.event_retention},
      {"retention.events_megabytes", next.max_event_megabytes < now.max_event_megabytes},
      {"retention.queries", false},
      {"retention.windows", false},
  };
}

void compare_keys(const Settings& now, const Settings& next, std::vector<std::string>& found) {
  constexpr size_t longest_shown = 60;
  const auto value_in = [](const Settings& settings, const std::string& key) {
    return settings.written.contains(key) ? settings.written.at(key) : "its default";
  };
  const auto known = verdicts(now, next);
  auto keys = now.written;
  keys.insert(next.written.begin(), next.written.end());
  for (const auto& [key, ignored] : keys) {
    const std::string before = value_in(now, key);
    const std::string after = value_in(next, key);
    if (before == after || (known.contains(key) && !known.at(key))) continue;
    found.push_back(std::max(before.size(), after.size()) > longest_shown
                        ? key + " changes"
                        : fmt::format("{} goes from {} to {}", key, before, after));
  }
}

// Names the first few of what may be a million rules.
class RuleSample {
 public:
  void add(const Rule& rule) {
    if (count_++ < shown) first_.push_back(rule.text());
  }
  void report(std::string_view what, std::vector<std::string>& found) const {
    if (count_ == 0) return;
    found.push_back(fmt::format("{} {}{}", what, join(first_, ", "),
                                count_ > shown ? fmt::format(" and {} more", count_ - shown) : ""));
  }

 private:
  static constexpr size_t shown = 3;
  std::vector<std::string> first_;
  size_t count_ = 0;
};

// The rules on `list` in `one` that `other` has neither there nor on `stronger`.
RuleSample only_in(const StandingRules& one, const StandingRules& other, List list, List stronger) {
  RuleSample sample;
  const auto check = [&](const Rule& rule) {
    if (!other.covers(list, rule) && !other.covers(stronger, rule)) sample.add(rule);
  };
  one.names.for_each([&](NameView name, uint16_t flags) {
    const bool subtree = (flags & StandingRules::subtree_flag(list)) != 0;
    if (subtree || (flags & StandingRules::exact_flag(list)) != 0) check({NameRule{DomainName(name), !subtree}});
  });
  for (const auto& address : one.addresses_in(list)) check({address});
  return sample;
}

void compare_lists(const StandingRules& now, const StandingRules& next, std::vector<std::string>& found) {
  only_in(next, now, List::always_allow, List::always_allow).report("always_allow gains", found);
  only_in(next, now, List::references, List::always_allow).report("references gains", found);
  only_in(next, now, List::resolve_only, List::always_allow).report("time_servers gains", found);
  only_in(now, next, List::never_allow, List::never_allow).report("never_allow loses", found);
  only_in(now, next, List::guarded, List::never_allow).report("guarded loses", found);
}

// The rules of `one` that `other` lacks, and that a commitment could reach by naming the bundle.
RuleSample only_in(const Bundle& one, const Bundle& other, const StandingRules& standing) {
  RuleSample sample;
  const auto texts = texts_of(other.rules);
  const std::set<std::string> others(texts.begin(), texts.end());
  for (const auto& rule : one.rules) {
    const bool shut = standing.covers(List::never_allow, rule) || standing.covers(List::guarded, rule);
    if (!shut && !others.contains(rule.text())) sample.add(rule);
  }
  return sample;
}

// A running commitment may allow a bundle or block it, so a change either way can loosen.
void compare_bundles(const Ruling& now, const Ruling& next, std::vector<std::string>& found) {
  const Bundle none;
  for (const auto& [name, before] : now.bundles) {
    const Bundle& after = next.bundles.contains(name) ? next.bundles.at(name) : none;
    only_in(after, before, *next.standing).report("@" + name + " gains", found);
    only_in(before, after, *next.standing).report("@" + name + " loses", found);
  }
  // A new one holds nothing that could not be typed, except for wide networks.
  for (const auto& [name, bundle] : next.bundles) {
    if (now.bundles.contains(name)) continue;
    RuleSample wide;
    for (const auto& rule : bundle.rules) {
      if (rule.address() != nullptr && rule.address()->is_wide()) wide.add(rule);
    }
    wide.report("@" + name + " gains", found);
  }
}

}  // namespace

std::vector<std::string> loosenings(const Configuration& now, const Configuration& next) {
  std::vector<std::string> found;
  compare_keys(now.settings, next.settings, found);
  compare_lists(*now.compiled.ruling.standing, *next.compiled.ruling.standing, found);
  compare_bundles(now.compiled.ruling, next.compiled.ruling, found);
  return found;
}

}  // namespace antidrift
