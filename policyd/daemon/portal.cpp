#include "policyd/daemon/portal.h"

#include <thread>

#include "policyd/core/duration.h"
#include "policyd/daemon/daemon.h"
#include "policyd/system/clock.h"

namespace antidrift {
namespace {

constexpr Duration settling_time = 1s;  // addresses, routes and name servers arrive one by one
constexpr Duration check_interval_while_open = 1s;
constexpr Duration check_interval_while_shut = 15s;
constexpr Duration check_retry_delay = 3s;
constexpr int silent_checks_tried = 3;
constexpr size_t names_looked_up_again = 100;

// A filtering proxy that redirects the check looks like a portal for ever.
constexpr size_t openings_per_hour = 3;

}  // namespace

Portal::Portal(Daemon& daemon, std::function<void()> drop_caches)
    : daemon_(daemon), drop_caches_(std::move(drop_caches)) {}

void Portal::moved() {
  leave("The network changed.");
  // Joining one network is several changes, and only the first ends what the last network said.
  if (!next_check_ && !check_.valid()) trusted_until_ = daemon_.appliance.firewall.book_mark();
  check_soon();
}

void Portal::check_soon() {
  if (!daemon_.settings.portal_check) return;
  wants_result_ = true;
  check_is_outdated_ = check_.valid();
  silent_checks_ = 0;
  next_check_ = boot_time() + settling_time;
  set_alarm();
}

void Portal::check_now() {
  if (!daemon_.settings.portal_check) refuse("portals are not looked for, as network.portal_check is empty");
  drop_caches_();  // the true address from before the portal would hide one that works by DNS alone
  check_soon();
  next_check_ = Deadline();
  set_alarm();
}

void Portal::pump() {
  alarm_->set({});
  if (check_.valid() && check_.wait_for(0s) == std::future_status::ready) {
    const ProbeResult result = check_.get();
    if (!std::exchange(check_is_outdated_, false)) take(result);
  }
  if (open_until_ && *open_until_ <= boot_time()) close("Its time ran out.");
  if (!check_.valid() && next_check_ && *next_check_ <= boot_time()) start_check();
  set_alarm();
}

void Portal::set_alarm() {
  const auto next = check_.valid() ? std::nullopt : next_check_;
  alarm_->set(next && open_until_ ? std::min(next, open_until_) : std::max(next, open_until_));
  // The thread may have rung just before that.
  if (check_.valid() && check_.wait_for(0s) == std::future_status::ready) alarm_->set(Deadline());
}

void Portal::start_check() {
  next_check_.reset();
  if (daemon_.appliance.firewall.uplinks().empty() || !daemon_.settings.portal_check) {
    return take({ProbeResult::Kind::absent, "this machine has no default route"});
  }
  if (page_) drop_caches_();  // or the forged address would be tried for its whole TTL
  std::packaged_task<ProbeResult()> probe(
      [page = *daemon_.settings.portal_check] { return probe_for_portal(page); });
  check_ = probe.get_future();
  // Detached, since a look-up cannot be interrupted and must not hold up policyd's end.
  std::thread([probe = std::move(probe), alarm = alarm_]() mutable {
    probe();
    alarm->set(Deadline());
  }).detach();
}

void Portal::take(const ProbeResult& result) {
  using enum ProbeResult::Kind;
  wants_result_ = false;
  failure_ = result.kind == silent || result.kind == absent ? result.detail : "";
  silent_checks_ = result.kind == silent ? silent_checks_ + 1 : 0;
  if (result.kind == portal) {
    if (!std::exchange(page_, result.detail)) daemon_.guardian.record("portal_detected", {}, current_time());
    next_check_ = boot_time() + (open_until_ ? check_interval_while_open : check_interval_while_shut);
  } else if (result.kind == silent && silent_checks_ < silent_checks_tried) {
    next_check_ = boot_time() + check_retry_delay;
  } else {
    leave(result.kind == clear ? "The network works." : "The portal no longer answers.");
    if (result.kind == clear) trusted_until_ = daemon_.appliance.firewall.book_mark();
  }
}

void Portal::leave(std::string_view reason) {
  if (!std::exchange(page_, std::nullopt)) return;
  close(reason);
  // The book first: an answer cached in between would have no address open.
  auto names = daemon_.appliance.firewall.forget_since(trusted_until_);
  drop_caches_();
  daemon_.guardian.record("portal_left", {{"names_forgotten", std::ssize(names)}}, current_time());

  // Some of those answers were true, and a browser that holds one will not ask again.
  const Policy& policy = daemon_.guardian.policy();
  const GrantMask live = policy.live_grants(boot_time());
  std::erase_if(names, [&](const DomainName& name) { return policy.judge(name, live).grants == 0; });
  names.resize(std::min(names.size(), names_looked_up_again));
  std::thread([names = std::move(names)] { look_up_again(names); }).detach();
}

void Portal::open() {
  const Now now = daemon_.catch_up().now;
  if (open_until_) return;
  if (!page_)
    refuse("no captive portal is detected{}, so nothing was opened", failure_.empty() ? "" : ": " + failure_);
  std::erase_if(openings_, [&](Deadline began) { return began + 1h <= now.boot; });
  if (openings_.size() >= openings_per_hour) {
    refuse("the network was opened for a portal {} times in the last hour; try again in {}, or use break-glass",
           openings_.size(),
           format_duration(std::chrono::ceil<std::chrono::minutes>(openings_.front() + 1h - now.boot)));
  }
  const Duration length = daemon_.settings.portal_opening;
  daemon_.guardian.set_portal(now.boot + length, "portal_opened", {{"length_ms", length.count()}}, now);
  open_until_ = now.boot + length;
  openings_.push_back(now.boot);
  next_check_ = now.boot + check_interval_while_open;
  set_alarm();
}

void Portal::close(std::string_view reason) {
  if (!std::exchange(open_until_, std::nullopt)) return;
  daemon_.guardian.set_portal({}, "portal_closed", {{"reason", std::string(reason)}}, current_time());
}

PortalCheck Portal::state() const {
  const Now now = current_time();
  PortalCheck state{.checking = wants_result_, .failure = failure_};
  if (page_) state.portal = PortalStatus{*page_};
  if (open_until_) state.portal->opening = Countdown{now.left_until(*open_until_), now.wall_at(*open_until_)};
  return state;
}

}  // namespace antidrift
