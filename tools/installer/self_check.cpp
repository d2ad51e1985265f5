#include "tools/installer/self_check.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include "policyd/protocol/client.h"
#include "policyd/protocol/status.h"
#include "policyd/settings/settings.h"
#include "tools/sandbox/waiting.h"

namespace antidrift::installer {
namespace {

// The resolver answers for this name itself, so the check needs no network and sends nothing out.
bool resolver_answers(uint16_t port) {
  using namespace std::string_view_literals;
  constexpr auto query = "ad\1\0\0\1\0\0\0\0\0\0\23use-application-dns\3net\0\0\1\0\1"sv;
  const Descriptor socket(checked(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "open a socket"));
  const sockaddr_in resolver{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  ::sendto(socket.get(), query.data(), query.size(), 0, reinterpret_cast<const sockaddr*>(&resolver),
           sizeof resolver);
  return sandbox::ready(socket.get(), POLLIN, 500ms);
}

}  // namespace

void check_service(uint16_t resolver_port) {
  const bool answers = sandbox::eventually([&] { return resolver_answers(resolver_port); }, 10s);
  const Status status = Client(Settings().run_dir + "/" + socket_name).call(method::get_status);
  if (answers && status.kernel.table && status.kernel.intact) return;
  fail(Fault::failed, "the self-check failed: {}. {}",
       answers ? "the firewall table is not in place" : "the resolver does not answer", join(status.degraded, " "));
}

}  // namespace antidrift::installer
