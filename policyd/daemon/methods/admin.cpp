#include "policyd/daemon/methods/methods.h"
#include "policyd/daemon/methods/proposals.h"
#include "policyd/firewall/break_glass.h"
#include "policyd/store/log_keeping.h"
#include "policyd/system/account.h"
#include "policyd/system/clock.h"

namespace antidrift {
namespace {

using Move = command::Override::Move;

std::string requester_of(const OverrideParams& params) {
  const std::string user = checked_line(params.requester_user, "the requester");
  return user.empty() ? account_name(0) : user;
}

Reply request_glass(Daemon& daemon, const OverrideParams& params) {
  const std::string user = requester_of(params);
  daemon.follow_break_glass();
  if (daemon.guardian.state().glass) return {daemon.status()};
  const GlassOutcome outcome =
      break_glass(daemon.appliance.options, user, required_line(params.reason, "the reason"));
  return daemon.execute(command::BreakGlass{outcome.request});
}

ConfigurationStatus reload(Daemon& daemon) {
  daemon.gate.examine();
  daemon.follow_gate();
  return daemon.gate.status();
}

// A request is for the files as they are now, so that it cannot be made first and filled in later.
std::string pending_configuration(Daemon& daemon, Move move) {
  daemon.gate.examine();
  const auto digest = daemon.gate.pending_digest();
  daemon.follow_gate();
  if (digest) return *digest;
  const ConfigurationStatus status = daemon.gate.status();
  if (!status.problem.empty()) refuse("{}", status.problem);
  if (move == Move::complete) return daemon.gate.digest();  // during set-up the files are in force already
  refuse("{} loosens nothing, so it needs no override. Edit it first, then ask", status.path);
}

Reply take_step(Daemon& daemon, Move move, const OverrideParams& params) {
  const bool is_for_files = params.action == OverrideAction::configuration && move != Move::cancel;
  return daemon.execute(command::Override{move, params.action, params.reason, requester_of(params),
                                          is_for_files ? pending_configuration(daemon, move) : ""});
}

// The caller does the rest: it reads the log for an export, and takes down the units and the table.
Reply complete_override(Daemon& daemon, const OverrideParams& params) {
  Reply reply = take_step(daemon, Move::complete, params);
  if (params.action == OverrideAction::configuration) {
    daemon.gate.approve();
    daemon.follow_gate();
  } else if (params.action == OverrideAction::delete_log) {
    delete_log(daemon.store, daemon.guardian.state().effective(), current_time().wall);
    daemon.guardian.forget_log_damage();
  } else if (params.action == OverrideAction::stop || params.action == OverrideAction::uninstall) {
    daemon.server.stop();
  }
  return reply;
}

}  // namespace

void add_admin_methods(Daemon& daemon) {
  Dispatcher& table = daemon.dispatcher;
  table.add(method::request_override, Access::root, [&](const OverrideParams& params) {
    return params.action == OverrideAction::break_glass ? request_glass(daemon, params)
                                                        : take_step(daemon, Move::request, params);
  });
  table.add(method::complete_override, Access::root,
            [&](const OverrideParams& params) { return complete_override(daemon, params); });
  table.add(method::cancel_override, Access::changes,
            [&](const OverrideParams& params) { return take_step(daemon, Move::cancel, params); });
  table.add(method::reload, Access::root, [&](Nothing) { return reload(daemon); });
  table.add(method::get_configuration, Access::reads, [&](Nothing) {
    ConfigurationStatus status = daemon.gate.status();
    status.agent_heard = daemon.monitors.agent_is_there(daemon.catch_up().now.boot);
    return status;
  });
  table.add(method::set_up, Access::root,
            [&](const SetUpParams& params) { return daemon.execute(command::SetUp{params.length}); });
  table.add(method::get_proposals, Access::reads, [&](Nothing) {
    const auto& id = daemon.guardian.state().set_up_id;
    if (!id) refuse("there has been no set-up commitment; `sudo antidrift install` ends in one");
    daemon.appliance.resolver.sync();
    const auto seen = daemon.store.queries().find({.commitment_id = id, .limit = QueryFilter::max_limit});
    return proposals_from(seen.rows, daemon.settings, daemon.guardian.ruling());
  });
}

}  // namespace antidrift
