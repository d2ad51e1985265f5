#include "policyd/supervisor/resolver_process.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "policyd/channel/order.h"
#include "policyd/channel/report.h"
#include "policyd/core/error.h"
#include "policyd/supervisor/fact_receiver.h"
#include "policyd/supervisor/listening_sockets.h"
#include "policyd/supervisor/resolv_conf.h"
#include "policyd/supervisor/routing.h"
#include "policyd/supervisor/search_filter.h"
#include "policyd/supervisor/unprivileged_child.h"
#include "policyd/system/alarm.h"
#include "policyd/system/clock.h"
#include "policyd/system/poller.h"

namespace antidrift {
namespace {

constexpr Duration confirmation_limit = 1s;
constexpr Duration first_back_off = 10ms;
constexpr Duration longest_back_off = 5s;  // and a resolver that lived this long starts the count again

std::string resolver_beside_this_program() {
  std::string path(PATH_MAX, '\0');
  path.resize(
      static_cast<size_t>(checked(readlink("/proc/self/exe", path.data(), path.size()), "find this program")));
  return path.substr(0, path.rfind('/')) + "/antidrift-resolver";
}

// One life of the resolver. The process goes first, so that nothing is left to send facts.
struct Running {
  channel::Link control;
  std::unique_ptr<FactReceiver> facts;
  std::unique_ptr<UnprivilegedChild> process;
  Deadline started = boot_time();
  int unconfirmed = 0;
  channel::Failures failures;
};

}  // namespace

class ResolverProcess::Supervisor {
 public:
  Supervisor(ResolverOptions options, ResolverHandlers handlers)
      : options_(std::move(options)),
        handlers_(std::move(handlers)),
        program_(options_.program.empty() ? resolver_beside_this_program() : options_.program),
        sockets_(bind_resolver_port(options_.port)),
        system_(options_.root) {
    for (const auto& server : options_.upstreams) {
      if (!server.address.is_loopback() || server.port != options_.port) continue;
      invalid("the upstream {} is the resolver itself; name another server, or none", server.text());
    }
    poller_.add(alarm_.fd());
    poller_.add(system_.fd());
    plan_ = wanted_plan();
  }

  void set_policy(std::shared_ptr<const Policy> policy) {
    channel::Order order{.snapshot = policy->snapshot()};
    const auto previous = std::exchange(policy_, std::move(policy));
    if (previous && &previous->standing() != &policy_->standing()) order.names = policy_->standing().names;
    previous ? send(order) : start();
    await_confirmation();
  }

  void set_guests(std::vector<Network> guests) {
    if (guests == guests_) return;
    guests_ = std::move(guests);
    carry_out({.guests = guests_});
  }

  void set_upstreams(std::optional<UpstreamPlan> plan) {
    given_plan_ = std::move(plan);
    update_plan();
    await_confirmation();
  }

  void drop_cache() { carry_out({.plan = plan_}); }

  void carry_out(const channel::Order& order) {
    send(order);
    await_confirmation();
  }

  int fd() const { return poller_.fd(); }

  std::vector<ResolverEvent> pump() {
    read_reports();
    if (system_.may_have_changed()) update_plan();
    if (!running_ && policy_ && boot_time() >= restart_at_) {
      start();
      if (running_) events_.push_back({ResolverEvent::Kind::restarted, last_exit_});
    }
    alarm_.set(running_ || !policy_ ? std::nullopt : std::optional(restart_at_));
    return std::exchange(events_, {});
  }

  ResolverHealth health() const {
    ResolverHealth health{running_ != nullptr, running_ ? running_->process->pid() : 0, last_exit_};
    for (const auto& route : plan_.routes) {
      for (const auto& server : route.servers) {
        if (std::ranges::count(health.upstreams, server, &UpstreamHealth::server) > 0) continue;
        health.upstreams.push_back({server});
        if (!running_) continue;
        const auto failure = std::ranges::find(running_->failures, server.text(), &channel::Failure::server);
        if (failure != running_->failures.end()) health.upstreams.back() = {server, true, failure->problem};
      }
    }
    return health;
  }

 private:
  // It may happen outside pump(), which the alarm then brings about.
  void note(ResolverEvent::Kind kind, std::string detail) {
    events_.push_back({kind, std::move(detail)});
    alarm_.ring();
  }

  UpstreamPlan wanted_plan() { return choose_routes(system_.read(), given_plan_, options_.upstreams); }

  void update_plan() {
    UpstreamPlan plan = wanted_plan();
    if (plan == plan_) return;
    plan_ = std::move(plan);
    send({.plan = plan_});
    std::string servers;
    for (const auto& upstream : health().upstreams)
      servers += (servers.empty() ? "" : ", ") + upstream.server.text();
    note(ResolverEvent::Kind::upstreams_changed, servers);
  }

  void start() {
    try {
      auto [control, their_control] = channel::Link::socket_pair();
      auto [facts, their_facts] = channel::Link::socket_pair();
      std::vector<int> files{their_control.get(), their_facts.get()};
      for (const auto& socket : sockets_) files.push_back(socket.get());
      running_ = std::make_unique<Running>(Running{
          channel::Link(std::move(control)), std::make_unique<FactReceiver>(std::move(facts), handlers_.learn),
          std::make_unique<UnprivilegedChild>(program_, options_.uid, options_.gid, files)});
      poller_.add(running_->control.fd());
    } catch (const std::system_error& error) {
      return lose(error.what());
    }
    channel::Order order{policy_->standing().names, policy_->snapshot(), guests_, plan_};
    if (handlers_.aliases) {
      handlers_.aliases([&](NameView origin, NameView target) { order.aliases.emplace_back(origin, target); });
    }
    send(order);
  }

  // Ends the resolver, which is always safe: the next one starts from all that is known by then.
  void lose(const std::string& reason) {
    const bool lasted = running_ && boot_time() - running_->started >= longest_back_off;
    back_off_ = lasted ? first_back_off : std::clamp(2 * back_off_, first_back_off, longest_back_off);
    restart_at_ = boot_time() + back_off_;
    last_exit_ = reason.empty() ? running_->process->end() : reason;
    running_.reset();
    note(ResolverEvent::Kind::exited, last_exit_);
  }

  void send(const channel::Order& order) {
    if (!running_) return;
    try {
      if (!channel::send_order(running_->control, order)) return lose("");
      ++running_->unconfirmed;
    } catch (const std::system_error& error) {
      lose(error.what());
    }
  }

  void await_confirmation() {
    const Deadline limit = boot_time() + confirmation_limit;
    while (running_ && running_->unconfirmed > 0) {
      const Duration left = limit - boot_time();
      if (left <= 0ms) return lose("stopped responding");
      pollfd waiting{running_->control.fd(), POLLIN};
      poll(&waiting, 1, static_cast<int>(left.count()));
      read_reports();
    }
  }

  void read_reports() {
    while (running_) {
      const channel::Message message = running_->control.receive(channel::Wait::no);
      if (message.closed) return lose("");
      if (message.bytes.empty()) return;
      channel::Report report;
      try {
        report = channel::read_report(message.bytes);
      } catch (const Error& error) {
        return lose(error.what());
      }
      std::visit([this](auto& content) { take(content); }, report);
    }
  }

  void take(channel::Confirmation /*confirmation*/) { --running_->unconfirmed; }
  void take(channel::Failures& failures) { running_->failures = std::move(failures); }
  void take(channel::Counts& counts) {
    search_filter_.remove_repeats(counts.rows, plan_.search);
    handlers_.log(std::move(counts.rows), counts.dropped);
  }

  ResolverOptions options_;
  ResolverHandlers handlers_;
  Executable program_;
  std::vector<Descriptor> sockets_;
  SystemServers system_;
  SearchFilter search_filter_;
  Poller poller_;
  Alarm alarm_;

  std::shared_ptr<const Policy> policy_;
  std::vector<Network> guests_;
  std::optional<UpstreamPlan> given_plan_;
  UpstreamPlan plan_;

  std::vector<ResolverEvent> events_;
  std::string last_exit_;
  Duration back_off_{};
  Deadline restart_at_;
  std::unique_ptr<Running> running_;
};

ResolverProcess::ResolverProcess(ResolverOptions options, ResolverHandlers handlers)
    : supervisor_(std::make_unique<Supervisor>(std::move(options), std::move(handlers))) {}

ResolverProcess::~ResolverProcess() = default;

void ResolverProcess::set_policy(std::shared_ptr<const Policy> policy) {
  supervisor_->set_policy(std::move(policy));
}

void ResolverProcess::set_guests(std::vector<Network> guests) {
  supervisor_->set_guests(std::move(guests));
}

void ResolverProcess::set_upstreams(std::optional<UpstreamPlan> plan) {
  supervisor_->set_upstreams(std::move(plan));
}

void ResolverProcess::drop_cache() {
  supervisor_->drop_cache();
}

void ResolverProcess::sync() {
  supervisor_->carry_out({});
}

int ResolverProcess::fd() const {
  return supervisor_->fd();
}

std::vector<ResolverEvent> ResolverProcess::pump() {
  return supervisor_->pump();
}

ResolverHealth ResolverProcess::health() const {
  return supervisor_->health();
}

}  // namespace antidrift
