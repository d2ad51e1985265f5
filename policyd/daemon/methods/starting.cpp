#include "policyd/daemon/methods/methods.h"
#include "policyd/store/history.h"
#include "policyd/store/start_defaults.h"
#include "policyd/system/calendar.h"

namespace antidrift {
namespace {

// A plain start does not touch the database, so it works even if that is broken.
command::Start with_defaults(Daemon& daemon, command::Start start) {
  if (!start.template_name && !start.project && !start.task_id) return start;
  Templates templates = templates_of(daemon);
  start.defaults =
      defaults_for(start, daemon.store.database(), templates, daemon.guardian.ruling().limits, today());
  return start;
}

BundleInfo bundle_info(const std::string& name, const Ruling& ruling) {
  const Bundle& bundle = ruling.bundles.at(name);
  const bool guarded = std::ranges::any_of(
      bundle.rules, [&](const Rule& rule) { return ruling.standing->covers(List::guarded, rule); });
  return {"@" + name, bundle.description, bundle.source, guarded, bundle.rules};
}

// The person may still be typing, so a missing action or timebox does not stop a preview.
Preview preview_of(Daemon& daemon, command::Start start) {
  if (trim(start.next_action).empty() && start.defaults.next_action.empty()) start.next_action = "...";
  const Ruling& ruling = daemon.guardian.ruling();
  if (!start.defaults.timebox) start.defaults.timebox = std::min(Template().timebox, ruling.limits.max_timebox);
  const Circumstances moment = daemon.catch_up();
  auto [commitment, wait, notes] = draft_of(daemon.guardian.state(), start, ruling, moment);

  State running{.runtime = RuntimeState::active,
                .session = Session{.commitment = commitment, .deadline = moment.now.boot + commitment.timebox}};
  const Policy policy(ruling.standing, expand_bundles(snapshot_of(running, ruling), ruling.bundles));
  Preview preview{.commitment = commitment,
                  .always = texts_of(daemon.settings.always_allow),
                  .everything = std::ranges::any_of(policy.grants(), &Grant::everything),
                  .wait = wait,
                  .notes = notes};
  for (const auto& rule : commitment.context.domains) {
    if (const auto* bundle = rule.bundle_rule()) preview.bundles.push_back(bundle_info(bundle->name, ruling));
  }
  for (const auto& rule : policy.snapshot().allowed_context.domains) {
    const Ground ground = rule.name() != nullptr ? policy.judge(rule.name()->name, every_grant).ground
                                                 : policy.judge(*rule.address(), every_grant);
    if (!is_allowing(ground) && std::ranges::count(preview.stays_blocked, rule) == 0)
      preview.stays_blocked.push_back(rule);
  }
  return preview;
}

}  // namespace

void add_starting_methods(Daemon& daemon) {
  Dispatcher& table = daemon.dispatcher;
  table.add(method::start, Access::changes,
            [&](const command::Start& start) { return daemon.execute(with_defaults(daemon, start)); });
  table.add(method::preview_start, Access::reads,
            [&](const command::Start& start) { return preview_of(daemon, with_defaults(daemon, start)); });
  table.add(method::again, Access::changes, [&](command::Again again) {
    if (again.commitment_id)
      again.commitment = find_session(daemon.store.database(), again.commitment_id).commitment;
    return daemon.execute(again);
  });
  table.add(method::list_bundles, Access::reads, [&](Nothing) {
    const Ruling& ruling = daemon.guardian.ruling();
    Listing<BundleInfo> listing{.total = std::ssize(ruling.bundles)};
    for (const auto& [name, bundle] : ruling.bundles) listing.items.push_back(bundle_info(name, ruling));
    return listing;
  });
}

}  // namespace antidrift
