#include "tools/cli/invocation.h"

#include <sysexits.h>
#include <unistd.h>

#include <cstdlib>

#include "policyd/system/account.h"

namespace antidrift::cli {

Client& Invocation::daemon() {
  return client_ ? *client_ : client_.emplace(socket_path(socket));
}

void Invocation::print_line(std::string_view line) {
  fmt::print("{}\n", line);
}

int Invocation::report(const Error& error) const {
  if (json) {
    print_line(fmt::format(R"({{"error":{{"code":"{}","message":{}}}}})", name_of(error.fault()),
                           json::to_text(printable(error.what()))));
  }
  fmt::print(stderr, "antidrift: {}\n", printable(error.what()));
  if (error.fault() == Fault::unavailable) {
    fmt::print(
        stderr,
        "The last rules stay in force without it. If they trap you: sudo antidrift break-glass --reason \"...\"\n");
    return EX_UNAVAILABLE;
  }
  return error.fault() == Fault::invalid ? EX_USAGE : EXIT_FAILURE;
}

void require_root(std::string_view verb) {
  if (geteuid() != 0) fail(Fault::unauthorised, "this needs root; run `sudo antidrift {}`", verb);
}

std::string requester() {
  const char* user = std::getenv("SUDO_USER");
  return user != nullptr ? printable(user) : account_name(getuid());
}

}  // namespace antidrift::cli
