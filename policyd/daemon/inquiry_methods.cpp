#include "policyd/daemon/daemon.h"
#include "policyd/daemon/explanation.h"
#include "policyd/daemon/methods.h"
#include "policyd/protocol/log.h"
#include "policyd/protocol/queries.h"

namespace antidrift {
namespace {

constexpr auto known_topics = std::to_array<std::string_view>({"status", "queries", "planner"});

std::vector<std::string> entry_texts(const auto& entries) {
  std::vector<std::string> texts;
  texts.reserve(entries.size());
  for (const auto& entry : entries) texts.push_back(entry.text());
  return texts;
}

SharedSettings shared_settings(const Daemon& daemon) {
  const Settings& settings = daemon.settings;
  return {.version = ANTIDRIFT_VERSION,
          .limits = settings.limits,
          .web_port = settings.web_port,
          .uids = daemon.dispatcher.users(),
          .always_allow = entry_texts(settings.always_allow),
          .never_allow = entry_texts(settings.never_allow),
          .guarded = entry_texts(settings.guarded),
          .references = entry_texts(settings.references),
          .open_hours = entry_texts(settings.open_hours)};
}

}  // namespace

void add_inquiry_methods(Daemon& daemon) {
  Dispatcher& table = daemon.dispatcher;
  table.add(method::get_status, Access::reads, [&](Nothing) {
    daemon.catch_up();
    return daemon.status();
  });
  table.add(method::subscribe, Access::reads, [&](Peer& peer, const Subscription& subscription) {
    for (const auto& topic : subscription.topics) {
      if (std::ranges::count(known_topics, topic) == 0) invalid("there is no topic {}", quote(topic));
    }
    daemon.catch_up();
    peer.topics = {subscription.topics.begin(), subscription.topics.end()};
    return daemon.status();
  });
  table.add(method::get_settings, Access::reads, [&](Nothing) { return shared_settings(daemon); });
  table.add(method::get_queries, Access::reads, [&](const QueryFilter& filter) {
    daemon.appliance.resolver.sync();
    return daemon.store.queries().find(filter);
  });
  table.add(method::why, Access::reads, [&](const WhyParams& params) { return explain(daemon, params.name); });
  table.add(method::read_log, Access::reads, [&](const LogParams& params) {
    daemon.catch_up();
    return daemon.store.events().files().latest(params.limit);
  });
  table.add(method::verify_log, Access::reads,
            [&](Nothing) { return daemon.store.events().files().verify(daemon.store.events().head()); });
}

}  // namespace antidrift
