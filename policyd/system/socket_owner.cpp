#include "policyd/system/socket_owner.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <sys/socket.h>

#include "policyd/system/descriptor.h"

namespace antidrift {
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

std::optional<uid_t> tcp_socket_owner(const sockaddr_in& local, const sockaddr_in& remote) {
  constexpr uint32_t loopback_interface = 1;  // without it, a socket that is bound to the device is not found
  const DiagMessage<inet_diag_req_v2> question{
      {.nlmsg_len = sizeof question, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST},
      {.sdiag_family = AF_INET,
       .sdiag_protocol = IPPROTO_TCP,
       .id = {.idiag_sport = local.sin_port,
              .idiag_dport = remote.sin_port,
              .idiag_src = {local.sin_addr.s_addr},
              .idiag_dst = {remote.sin_addr.s_addr},
              .idiag_if = loopback_interface,
              .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
  const Descriptor kernel(
      checked(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG), "open sock_diag"));
  checked(::send(kernel.get(), &question, sizeof question, 0), "ask who holds a socket");
  DiagMessage<inet_diag_msg> answer{};
  checked(::recv(kernel.get(), &answer, sizeof answer, 0), "learn who holds a socket");

  // A socket that its owner has closed has no inode, and reads as root's. For one that is gone altogether, the
  // kernel may describe a listener on the same port.
  const bool held = answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY && answer.body.idiag_inode != 0 &&
                    answer.body.id.idiag_dport == remote.sin_port;
  return held ? std::optional(answer.body.idiag_uid) : std::nullopt;
}

std::optional<uid_t> peer_account(int connection) {
  const auto ours = end_of(connection, ::getsockname);
  const auto theirs = end_of(connection, ::getpeername);
  return ours && theirs ? tcp_socket_owner(*theirs, *ours) : std::nullopt;
}

}  // namespace antidrift
