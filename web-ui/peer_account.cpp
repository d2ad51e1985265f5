#include "web-ui/peer_account.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "policyd/system/descriptor.h"

namespace antidrift::web {
namespace {

template <class Body>
struct DiagMessage {
  nlmsghdr header;
  Body body;
};

std::optional<sockaddr_in> end_of(int connection, int (*get_name)(int, sockaddr*, socklen_t*)) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  if (get_name(connection, reinterpret_cast<sockaddr*>(&address), &size) != 0) return {};
  return address;
}

}  // namespace

std::optional<uid_t> peer_account(int connection) {
  const auto ours = end_of(connection, ::getsockname);
  const auto theirs = end_of(connection, ::getpeername);
  if (!ours || !theirs) return {};
  const DiagMessage<inet_diag_req_v2> question{
      {.nlmsg_len = sizeof question, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
      {.sdiag_family = AF_INET,
       .sdiag_protocol = IPPROTO_TCP,
       .id = {.idiag_sport = theirs->sin_port,
              .idiag_dport = ours->sin_port,
              .idiag_src = {theirs->sin_addr.s_addr},
              .idiag_dst = {ours->sin_addr.s_addr},
              .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
  const Descriptor kernel(
      checked(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG), "open sock_diag"));
  checked(::send(kernel.get(), &question, sizeof question, 0), "ask who is connecting");
  DiagMessage<inet_diag_msg> answer{};
  checked(::recv(kernel.get(), &answer, sizeof answer, 0), "learn who is connecting");

  // A socket that its owner has closed has no inode, and reads as root's. For one that is gone altogether, the
  // kernel may describe a listener on the same port.
  const bool held = answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY && answer.body.idiag_inode != 0 &&
                    answer.body.id.idiag_dport == ours->sin_port;
  return held ? std::optional(answer.body.idiag_uid) : std::nullopt;
}

}  // namespace antidrift::web
