#include "tools/cli/reply.h"

#include "policyd/system/clock.h"
#include "tools/cli/countdown.h"
#include "tools/cli/obligation_text.h"
#include "tools/cli/status_text.h"

namespace antidrift::cli {

Reply after_wait(Invocation& invocation, Reply reply) {
  if (!reply.waiting) return reply;
  const WaitStatus wait = *reply.status.wait;
  const Deadline end = boot_time() + wait.end.left;
  const auto is_waiting = [&](const Status& status) { return status.wait && status.wait->id == wait.id; };
  const bool starts = reply.status.state == RuntimeState::planning;

  Client& daemon = invocation.daemon();
  Status status = daemon.call(method::subscribe);
  for (CountdownLine line(wait.why + (starts ? " The commitment starts" : " It opens")); is_waiting(status);) {
    if (CountdownLine::cancelled()) status = daemon.call(method::cancel_wait).status;
    if (!is_waiting(status)) break;
    if (const auto news = daemon.next_notification(line.show(current_time().left_until(end)))) {
      status = json::from_value<Status>(news->data());
    }
  }
  if (status.granted_wait != wait.id) refuse("the wait was cancelled, and nothing was opened");
  return {std::move(status), std::move(reply.notes)};
}

void print_notes(const Reply& reply) {
  for (const auto& note : reply.notes) fmt::print("{}\n", toned(note, Tone::warning));
}

void print_reply(const Reply& reply) {
  print_status(reply.status);
  print_notes(reply);
}

void show_reply(Invocation& invocation, const Reply& reply) {
  invocation.show(reply, print_reply);
  print_for_review(invocation, reply.status);
}

}  // namespace antidrift::cli
