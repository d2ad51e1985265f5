#include "policyd/protocol/commands.h"
#include "policyd/daemon/methods/methods.h"

namespace antidrift {
namespace {

constexpr int invalid_snapshots_to_lock = 3;
constexpr Duration invalid_snapshot_memory = 10min;

// Counts bad snapshots in a row, because a client that keeps sending them cannot be trusted with the commitment.
class SnapshotGate {
 public:
  explicit SnapshotGate(Daemon& daemon) : daemon_(daemon) {}

  std::string operator()(Peer& /*peer*/, json::Value params) {
    try {
      const Reply reply =
          daemon_.execute(json::from_value<command::ApplyPolicy>(params, json::UnknownKeys::refuse));
      invalid_ = 0;
      return json::to_text(reply);
    } catch (const Error& error) {
      if (error.fault() != Fault::failed) count(error);
      throw;
    }
  }

 private:
  void count(const Error& error) {
    const Now now = daemon_.catch_up().now;
    invalid_ = now.boot - last_ < invalid_snapshot_memory ? invalid_ + 1 : 1;
    last_ = now.boot;
    if (invalid_ <= invalid_snapshots_to_lock)
      daemon_.guardian.record("policy_rejected", {{"error", printable(error.what())}}, now);
    if (invalid_ < invalid_snapshots_to_lock || daemon_.guardian.state().runtime == RuntimeState::locked) return;
    daemon_.execute(command::ForceLock{
        "A program kept sending invalid policies. Stop it, then recover or review the commitment."});
    invalid_ = 0;
  }

  Daemon& daemon_;
  int invalid_ = 0;
  Deadline last_;
};

}  // namespace

void add_command_methods(Daemon& daemon) {
  Dispatcher& table = daemon.dispatcher;
  const auto add_plain = [&](const auto&... methods) {
    (table.add(methods, Access::changes, [&daemon](const Command& command) { return daemon.execute(command); }),
     ...);
  };
  using namespace method;
  add_plain(plan, lock, recover, allow, explore, end_expansion, cancel_wait, extend, method::pause, resume,
            switch_task, finish, abandon, open_review, end_override);
  table.add_json(apply_policy.name, Access::changes, SnapshotGate(daemon));
}

}  // namespace antidrift
