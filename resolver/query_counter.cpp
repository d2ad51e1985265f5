#include "resolver/query_counter.h"

namespace antidrift::resolver {
namespace {

constexpr Duration quiet_delay = 200ms;
constexpr Duration busy_delay = 2s;
constexpr uint64_t busy_count = 500;  // within quiet_delay

}  // namespace

QueryCounter::QueryCounter(EventLoop& loop, channel::Link& link)
    : loop_(loop), link_(link), timer_(loop, [this] { on_due(); }) {}

void QueryCounter::count(NameView name, const Verdict& verdict) {
  if (report_.total() == 0) timer_.set(quiet_delay);
  report_.count(name, verdict, loop_.now().wall);
}

void QueryCounter::on_due() {
  if (report_.total() >= busy_count && !std::exchange(put_off_, true)) return timer_.set(busy_delay - quiet_delay);
  flush(channel::Wait::no);
}

// While policyd is not reading, the counts go on adding up here.
void QueryCounter::flush(channel::Wait wait) {
  if (report_.total() == 0) return;
  if (!link_.send(report_.message(), wait)) return timer_.set(busy_delay);
  report_.clear();
  put_off_ = false;
  timer_.cancel();
}

}  // namespace antidrift::resolver
