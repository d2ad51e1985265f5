#pragma once

#include "policyd/protocol/commands.h"
#include "tools/cli/verb.h"

namespace antidrift::cli {

// If the command only began a wait, counts it down, and gives the status after it. Refuses if it was cancelled.
Reply after_wait(Invocation& invocation, Reply reply);

void print_notes(const Reply& reply);
void print_reply(const Reply& reply);

// As JSON; or for people, with what a review that is now due has to weigh.
void show_reply(Invocation& invocation, const Reply& reply);

// A verb that sends its arguments as they are, and shows the status that results.
template <class Params>
void run_command(Verb& verb, const Method<Params, Reply>& method, const Params& params) {
  verb.run([&](Invocation& invocation) { show_reply(invocation, invocation.daemon().call(method, params)); });
}

template <class Params>
void add_bare_command(Verb& root, const std::string& name, const std::string& summary,
                      const Method<Params, Reply>& method) {
  Verb verb = root.add(name, summary);
  run_command(verb, method, verb.arguments<Params>());
}

}  // namespace antidrift::cli
