#include "tools/cli/obligation_text.h"
#include "tools/cli/status_text.h"
#include "tools/cli/verbs.h"

namespace antidrift::cli {
namespace {

void show_status(Invocation& invocation) {
  const Status status = invocation.daemon().call(method::get_status);
  invocation.show(status, print_status);
  print_for_review(invocation, status);
}

}  // namespace

void add_status_verbs(Verb& root) {
  root.add("status", "The state, why, the time left, what is enforced and what is degraded").run(show_status);
}

}  // namespace antidrift::cli
