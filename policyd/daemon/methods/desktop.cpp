#include "policyd/daemon/methods/methods.h"
#include "policyd/protocol/commands.h"
#include "policyd/store/history.h"

namespace antidrift {
namespace {

constexpr Duration longest_app_time = 24h;

// Whatever a client sends, a site is stored as a host alone.
Heartbeat fit_to_store(Heartbeat beat) {
  if (beat.times.size() > Heartbeat::max_times || beat.problems.size() > Heartbeat::max_problems)
    invalid("a heartbeat holds at most {} times and {} problems", Heartbeat::max_times, Heartbeat::max_problems);
  for (auto& problem : beat.problems) problem = required_line(problem, "a problem");
  beat.activitywatch_error = checked_line(beat.activitywatch_error, "ActivityWatch's error");
  for (AppTime& use : beat.times) {
    use.commitment_id = checked_line(use.commitment_id, "the commitment's id");
    use.app = ascii_lower(required_line(use.app, "an app's name"));
    use.name = trim(use.name).empty() ? use.app : checked_line(use.name, "an app's name");
    if (!use.site.empty()) use.site = parse_target(use.site).text();
    use.time = std::clamp<Duration>(use.time, 0s, longest_app_time);
  }
  return beat;
}

Nothing take_heartbeat(Daemon& daemon, const Heartbeat& sent) {
  const Heartbeat beat = fit_to_store(sent);
  // Before the heartbeat counts, so that one which comes too late does not undo that.
  const Now now = daemon.catch_up().now;
  daemon.monitors.hear(beat, now.boot);
  if (!beat.times.empty()) daemon.store.record_windows(beat.times, now.wall);
  // The last times of a commitment come just after its review has opened.
  if (!beat.times.empty() && !beat.times.front().commitment_id.empty() && daemon.guardian.state().review_pending())
    daemon.publish_planner();
  daemon.catch_up();
  return {};
}

class ReportTaker {
 public:
  explicit ReportTaker(Daemon& daemon) : daemon_(daemon) {}

  Nothing operator()(const Report& report) {
    const Circumstances moment = daemon_.catch_up();
    if (report.type != ReportType::violation) {
      daemon_.screen_locked = report.type == ReportType::screen_locked;
      const State& state = daemon_.guardian.state();
      if (daemon_.screen_locked && state.runtime == RuntimeState::planning && !state.wait)
        daemon_.guardian.execute(command::ForceLock{"You left the desk during Planning."}, moment);
      return {};
    }
    const PolicySnapshot& snapshot = daemon_.guardian.snapshot();
    if (report.commitment_id && report.commitment_id != snapshot.commitment_id)
      fail(Fault::stale, "the commitment {} is no longer running", quote(*report.commitment_id));
    // Those at `locked` all count, and soon end the commitment.
    const bool strike =
        snapshot.runs_commitment() && snapshot.level_for(report.violation.resource) == Level::locked;
    if (strike ||
        pacing_.admits(required_line(report.violation.subject, "the violation's subject"), moment.now.boot))
      daemon_.guardian.execute(report.violation, moment);
    return {};
  }

 private:
  Daemon& daemon_;
  Pacing pacing_{1min, 30, 10};
};

Listing<AppTime> app_times(Daemon& daemon, const SessionParams& params) {
  const auto& session = daemon.guardian.state().session;
  if (!params.commitment_id && session) return daemon.store.windows().times(session->commitment.id);
  return daemon.store.windows().times(find_session(daemon.store.database(), params.commitment_id).commitment.id);
}

}  // namespace

void add_desktop_methods(Daemon& daemon) {
  Dispatcher& table = daemon.dispatcher;
  // As a change, heartbeats would crowd the commands out of the answers that are remembered.
  table.add(method::heartbeat, Access::reads, [&](const Heartbeat& beat) { return take_heartbeat(daemon, beat); });
  table.add(method::report_event, Access::changes,
            [taker = std::make_shared<ReportTaker>(daemon)](const Report& report) { return (*taker)(report); });
  table.add(method::count_pass, Access::changes, [&](const command::Pass& pass) {
    daemon.guardian.execute(pass, daemon.catch_up());
    return Nothing{};
  });
  table.add(method::list_apps, Access::reads, [&](Nothing) { return daemon.store.windows().apps(); });
  table.add(method::get_app_times, Access::reads,
            [&](const SessionParams& params) { return app_times(daemon, params); });
}

}  // namespace antidrift
