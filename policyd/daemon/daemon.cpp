#include "policyd/daemon/daemon.h"

#include "policyd/daemon/glass_records.h"
#include "policyd/daemon/journal.h"
#include "policyd/daemon/methods.h"
#include "policyd/daemon/status_view.h"
#include "policyd/protocol/client.h"
#include "policyd/store/log_keeping.h"
#include "policyd/store/witness.h"
#include "policyd/system/account.h"
#include "policyd/system/clock.h"
#include "policyd/system/unique_id.h"

namespace antidrift {
namespace {

std::vector<uid_t> uids_of(const std::vector<std::string>& users) {
  std::vector<uid_t> uids;
  uids.reserve(users.size());
  for (const auto& user : users) uids.push_back(find_account(user).uid);
  return uids;
}

bool enters_active(const Command& command) {
  return std::holds_alternative<command::Start>(command) || std::holds_alternative<command::Again>(command) ||
         std::holds_alternative<command::Recover>(command) || std::holds_alternative<command::Extend>(command) ||
         std::holds_alternative<command::ApplyPolicy>(command);
}

chain::Head last_witnessed(const std::string& state_dir) {
  const auto heads = witnessed_heads(state_dir, 1);
  return heads.empty() ? chain::Head() : heads.front();
}

}  // namespace

Daemon::Daemon(const Configuration& configuration, ConfigurationGate& configuration_gate)
    : gate(configuration_gate),
      settings(configuration.settings),
      warnings(configuration.compiled.warnings),
      dispatcher(uids_of(settings.users)),
      store(settings.state_dir, last_witnessed(settings.state_dir)),
      monitors(configuration.compiled.ruling.required_monitors, settings.limits.agent_grace, boot_time()),
      appliance(settings, [this](const auto& counts, uint64_t dropped) { log_queries(counts, dropped); }),
      // Nobody can come back from a pause while policyd is down, so one that ran over is not held against them.
      guardian(configuration.compiled.ruling, store, appliance, boot_id(), circumstances(true),
               running_glass(appliance.options), [this](const auto& events) { on_step(events); }),
      logind_(bus, [this](bool sleeping) { on_sleep(sleeping); }) {
  follow_break_glass();
}

bool Daemon::run() {
  for (const auto& warning : warnings) journal(warning);
  add_admin_methods(*this);
  add_command_methods(*this);
  add_starting_methods(*this);
  add_inquiry_methods(*this);
  add_desktop_methods(*this);
  add_planner_methods(*this);
  add_history_methods(*this);
  add_obligation_methods(*this);
  server.watch(alarm_.fd(), [this] { catch_up(); });
  server.watch(news_.fd(), [this] {
    news_.set({});
    set_alarm();
    publish_status();
  });
  server.watch(service_manager_.fd(), [this] { service_manager_.report_alive(); });
  server.watch(clocks_.fd(), [this] { catch_up(); });
  server.watch(bus.fd(), [this] { bus.pump(); });
  surroundings.start();
  server.watch(appliance.firewall.fd(), [this] { on_firewall(); });
  server.watch(appliance.resolver.fd(), [this] { on_resolver(); });
  server.listen(settings.run_dir + "/" + socket_name,
                {[this](const Peer& peer) { dispatcher.admit(peer); },
                 [this](Peer& peer, std::string_view line) { return dispatcher.answer(peer, line); }});
  catch_up();
  journal(fmt::format("enforcing; the state is {}", name_of(guardian.state().effective())));
  follow_gate();
  service_manager_.report_alive();
  const bool again = server.run() && gate.status().applying;
  appliance.resolver.sync();
  guardian.record("daemon_stopped", {{"reloading", again}}, catch_up().now);
  return again;
}

void Daemon::follow_gate() {
  const Now now = catch_up().now;
  for (auto& [type, details] : gate.take_news()) guardian.record(type, std::move(details), now);
  if (gate.pending_digest() && guardian.state().is_setting_up(now.wall)) gate.approve();
  if (gate.status().applying) server.stop();
  news_.set(Deadline());
}

void Daemon::keep_event_log(const Now& now) {
  try {
    keep_log(store, {settings.event_retention, size_t{settings.max_event_megabytes} << 20},
             guardian.state().effective(), now.wall);
  } catch (const std::runtime_error& error) {
    journal(error.what());
  }
  log_files_seen_ = store.events().files_opened();
}

void Daemon::delete_event_log() {
  delete_log(store, guardian.state().effective(), current_time().wall);
  guardian.forget_log_damage();
}

std::optional<OpenWindow> Daemon::open_window(const Now& now) const {
  return next_open_window(settings.open_hours, now.wall, local_day(now.wall), local_time);
}

Circumstances Daemon::circumstances(bool away) const {
  const Now now = current_time();
  const auto window = open_window(now);
  return {.now = now,
          .local_day = local_day(now.wall).time_since_epoch().count(),
          .away = away,
          .open_hours_until = window && window->from <= now.wall ? std::optional(window->until) : std::nullopt,
          .new_id = unique_id};
}

Circumstances Daemon::catch_up() {
  const auto [slept, jumped] = clocks_.check();
  Circumstances moment = circumstances(sleeping_ || screen_locked || slept > 0s);
  const State& state = guardian.state();
  if (!moment.away && state.runtime == RuntimeState::transition && state.deadline <= moment.now.boot) {
    moment.away = logind_.screen_locked(dispatcher.users());
  }
  // The kernel's timers stop during sleep, and the snapshot names its end by the wall clock.
  slept != 0s || jumped != 0s ? guardian.renew(moment) : guardian.advance(moment);
  if (slept != 0s) guardian.record("woke", {{"slept_ms", slept.count()}}, moment.now);
  if (jumped != 0s) guardian.record("clock_jumped", {{"by_ms", jumped.count()}}, moment.now);
  if (sleeping_ || slept != 0s) monitors.restart_grace(moment.now.boot);
  watch_monitors(moment);
  if (moment.now.boot >= next_prune_ || store.events().files_opened() != log_files_seen_)
    keep_event_log(moment.now);
  if (moment.now.boot >= next_prune_) {
    next_prune_ = moment.now.boot + std::min<Duration>({1h, settings.query_retention, settings.window_retention});
    store.prune_windows(moment.now.wall - settings.window_retention);
    store.prune_queries(moment.now.wall - settings.query_retention);
  }
  set_alarm();
  return moment;
}

void Daemon::watch_monitors(const Circumstances& moment) {
  if (guardian.state().watchdog_off) monitors.require_none();
  const auto logged_in = [this] { return logind_.may_have_desktop(dispatcher.users()); };
  if (const auto reason = monitors.reason_to_lock(guardian.state(), moment.now.boot, logged_in))
    guardian.execute(command::ForceLock{*reason}, moment);
  const auto problems = monitors.problems(guardian.state(), moment.now.boot);
  if (std::exchange(monitor_problems_, problems) != problems) news_.set(Deadline());
}

void Daemon::set_alarm() {
  const Now now = current_time();
  Deadline next = std::min(next_prune_, guardian.next_deadline(now.boot).value_or(Deadline::max()));
  next = std::min(next, monitors.next_check(guardian.state(), now.boot).value_or(next));
  if (const auto window = open_window(now)) {
    next = std::min(next, now.boot + ((window->from > now.wall ? window->from : window->until) - now.wall));
  }
  alarm_.set(next);
}

Reply Daemon::execute(const Command& command) {
  const Circumstances moment = catch_up();
  if (!guardian.state().is_running() && enters_active(command)) monitors.check_can_start(moment.now.boot);
  const auto earlier = guardian.state().wait;
  auto notes = guardian.execute(command, moment);
  return {status(), std::move(notes), guardian.state().wait && guardian.state().wait != earlier};
}

Status Daemon::status() {
  const FirewallStatus kernel = appliance.firewall.inspect();
  Status status = status_of(guardian, kernel, current_time());
  for (const auto& problems : {appliance.problems(kernel), guardian.problems(), store.problems(), gate.problems(),
                               monitors.problems(guardian.state(), boot_time())}) {
    status.degraded.insert(status.degraded.end(), problems.begin(), problems.end());
  }
  surroundings.add_to(status);
  status.warnings = gate.warnings();
  status.warnings.insert(status.warnings.end(), warnings.begin(), warnings.end());
  return status;
}

void Daemon::publish_status() {
  server.publish("status", [this] { return json::to_text(status()); });
}

void Daemon::publish_planner() {
  server.publish("planner", [] { return "{}"; });
}

void Daemon::follow_break_glass() {
  follow_glass_records(guardian, appliance.options, catch_up());
}

void Daemon::on_step(const std::vector<Event>& events) {
  if (const auto head = store.events().head(); head.sequence > 0) tell_witness(settings.state_dir, head);
  for (const auto& event : events) {
    if (event.type == "policy_applied") surroundings.on_policy_change();
    if (event.type == "session_started") recent_blocks.clear();
    if (event.type == "session_started" || event.type == "session_recovered" || event.type == "override_ended" ||
        (event.type == "timebox_extended" && event.runtime_state == RuntimeState::review)) {
      monitors.restart_grace(boot_time());
    }
    if (event.type == "session_closed") publish_planner();
    if (event.type == "override_ended") remove_glass_record(appliance.options, event);
    if (event.type == "override_opened" || event.type == "override_ended") forget_dns_flows();
  }
  news_.set(Deadline());
}

void Daemon::on_firewall() {
  const FirewallNews news = appliance.firewall.pump([this] {
    follow_break_glass();
    const auto& glass = guardian.state().glass;
    return glass ? std::optional(glass->opening) : std::nullopt;
  });
  if (!news.failure.empty()) journal(news.failure);
  for (const auto& warning : news.warnings) journal(warning);
  if (news.network_changed) appliance.resolver.set_guests(appliance.firewall.guest_networks());
  surroundings.on_firewall(news);
  if (!news.connections.empty()) log_queries(news.connections, 0);
  if (news.tampering) {
    guardian.record("table_restored",
                    {{"process", printable(news.tampering->process)},
                     {"pid", int64_t{news.tampering->pid.value_or(0)}},
                     {"restored", news.failure.empty()}},
                    current_time());
  }
}

void Daemon::on_resolver() {
  for (const auto& [kind, detail] : appliance.resolver.pump()) {
    if (kind == ResolverEvent::Kind::exited) {
      journal("the resolver stopped: " + detail);
      guardian.record("resolver_failed", {{"detail", printable(detail)}}, current_time());
    } else {
      if (kind == ResolverEvent::Kind::upstreams_changed) surroundings.on_upstreams_change();
      publish_status();
    }
  }
}

void Daemon::on_sleep(bool sleeping) {
  // Waking is handled while `sleeping_` still holds, so that a pause that ran over is no violation.
  if (sleeping) guardian.record("sleeping", {}, catch_up().now);
  sleeping_ = true;
  if (!sleeping) guardian.renew(catch_up());
  sleeping_ = sleeping;
}

void Daemon::log_queries(const std::vector<QueryCount>& counts, uint64_t dropped) {
  recent_blocks.add(counts);
  QueryRows batch{.dropped = static_cast<int64_t>(dropped)};
  batch.rows.reserve(counts.size());
  for (const auto& count : counts) batch.rows.push_back(QueryLog::row_of(count));
  store.record_queries(batch.rows, batch.dropped, appliance.commitment_id());
  for (const QueryRow& row : batch.rows) {
    if (row.ground == Ground::guarded && guardian.state().is_running() &&
        guarded_notices_.admits(row.site, boot_time()))
      server.publish("guarded", [&] { return json::to_text(GuardedRefusal{row.site}); });
  }
  server.publish("queries", [&] { return json::to_text(batch); });
}

}  // namespace antidrift
