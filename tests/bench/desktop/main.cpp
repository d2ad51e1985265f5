#include <poll.h>

#include <thread>

#include "policyd/system/file.h"
#include "tests/agent/desk/desk.h"
#include "tests/bench/figures.h"
#include "tools/sandbox/isolation.h"

// How soon the agent interrupts and asks, and what it costs while nothing happens.
namespace antidrift::lab {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int rounds = 15;
constexpr Duration idle_span = 30s;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

// The number after `key` in one of a process's files.
unsigned figure_of(pid_t process, const std::string& file, const std::string& key) {
  const std::string text = read_file(fmt::format("/proc/{}/{}", process, file));
  return *parse_number(split(std::string_view(text).substr(text.find("\n" + key) + key.size() + 1), " \t\n").at(0));
}

// Returns once the window manager has given focus to the window, or taken it away. It waits on the same event as
// the agent does.
void await_active(const agent::XConnection& x, xcb_window_t window, bool active) {
  while ((x.window_in(x.root, x.ewmh._NET_ACTIVE_WINDOW) == window) != active) {
    if (const agent::XReply<xcb_generic_event_t> event(xcb_poll_for_event(x.get())); event) continue;
    if (!ready(xcb_get_file_descriptor(x.get()), POLLIN, patience)) fail(Fault::failed, "focus did not move");
  }
}

void measure(const std::string& window_manager) {
  Desk desk(window_manager, {{"limits.agent_grace", "'30s'"}});
  XScreen& screen = desk.x();
  screen.open("Slack", "general");
  desk.await_focus("Slack");
  desk.begin(Level::block);
  screen.x().listen(screen.x().root, XCB_EVENT_MASK_PROPERTY_CHANGE);
  std::vector<double> interruptions;
  std::vector<double> prompts;
  for (int round = 0; round < rounds; ++round) {
    const auto asked = Clock::now();
    screen.focus("Slack");
    // The interruption can be over before a first look, so its end is known by the order of the changes.
    for (int changes = 0; changes < 2;) {
      const agent::XReply<xcb_generic_event_t> event(xcb_wait_for_event(screen.x().get()));
      const auto& changed = reinterpret_cast<const xcb_property_notify_event_t&>(*event);
      if (event->response_type == XCB_PROPERTY_NOTIFY && changed.atom == screen.x().ewmh._NET_ACTIVE_WINDOW)
        ++changes;
    }
    await_active(screen.x(), screen.window_of("Slack"), false);
    interruptions.push_back(milliseconds_since(asked));
    while (!screen.shows_prompt() && Clock::now() < asked + patience) std::this_thread::sleep_for(4ms);
    prompts.push_back(milliseconds_since(asked));
    desk.await_prompt();
    screen.press("Escape");
    desk.await_focus("Code");
    std::this_thread::sleep_for(300ms);
    screen.keyboard_focus();
    while (agent::XReply<xcb_generic_event_t>(xcb_poll_for_event(screen.x().get()))) continue;
  }

  const pid_t agent = desk.agent->pid();
  const unsigned switches = figure_of(agent, "status", "voluntary_ctxt_switches:");
  std::this_thread::sleep_for(idle_span);
  const double wake_ups = figure_of(agent, "status", "voluntary_ctxt_switches:") - switches;
  fmt::print("| {} | {:.1f} ms | {:.0f} ms | {:.1f} MB | {:.1f} MB | {:.2f} |\n", window_manager,
             bench::median(interruptions), bench::median(prompts),
             figure_of(agent, "smaps_rollup", "Pss:") / 1024.0, figure_of(agent, "smaps_rollup", "Rss:") / 1024.0,
             wake_ups / (idle_span / 1s));
  std::fflush(stdout);
}

}  // namespace
}  // namespace antidrift::lab

int main() try {
  antidrift::sandbox::isolate();
  fmt::print(
      "| | To interruption | To prompt on screen | Agent's PSS | Resident | Idle wake-ups/s "
      "|\n|---|---|---|---|---|---|\n");
  for (const char* window_manager : {"openbox", "i3"}) antidrift::lab::measure(window_manager);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
