#include "nft/netlink.h"

#include <arpa/inet.h>
#include <linux/netfilter/nfnetlink.h>
#include <sys/socket.h>

#include <cerrno>
#include <system_error>

namespace antidrift::nft {
namespace {

constexpr size_t largest_reply = 32768;

// Stops at the first attribute for which `visit` is true.
template <class Visit>
void walk_attributes(Bytes bytes, Visit visit) {
  const uint8_t* const end = bytes.data() + bytes.size();
  for (const auto* attribute = reinterpret_cast<const nlattr*>(bytes.data());
       mnl_attr_ok(attribute, static_cast<int>(end - reinterpret_cast<const uint8_t*>(attribute)));
       attribute = mnl_attr_next(attribute)) {
    const Bytes payload(static_cast<const uint8_t*>(mnl_attr_get_payload(attribute)),
                        mnl_attr_get_payload_len(attribute));
    if (visit(mnl_attr_get_type(attribute), payload)) return;
  }
}

template <class Visit>
void walk_messages(const char* bytes, ssize_t size, Visit visit) {
  int left = static_cast<int>(size);
  for (const auto* message = reinterpret_cast<const nlmsghdr*>(bytes); mnl_nlmsg_ok(message, left);
       message = mnl_nlmsg_next(message, &left)) {
    visit(*message);
  }
}

}  // namespace

void throw_error(int code, std::string_view action) {
  throw std::system_error(code, std::generic_category(), "cannot " + std::string(action));
}

Attributes::Attributes(const nlmsghdr& message, size_t header_size) {
  const Bytes payload(static_cast<const uint8_t*>(mnl_nlmsg_get_payload(&message)),
                      mnl_nlmsg_get_payload_len(&message));
  bytes_ = payload.subspan(std::min<size_t>(payload.size(), MNL_ALIGN(header_size)));
}

Bytes Attributes::bytes(uint16_t type) const {
  Bytes found;
  walk_attributes(bytes_, [&](uint16_t each, Bytes payload) {
    if (each == type) found = payload;
    return each == type;
  });
  return found;
}

std::string_view Attributes::text(uint16_t type) const {
  const Bytes found = bytes(type);
  const std::string_view padded(reinterpret_cast<const char*>(found.data()), found.size());
  return padded.substr(0, padded.find('\0'));
}

void Attributes::for_each(const std::function<void(uint16_t, Bytes)>& visit) const {
  walk_attributes(bytes_, [&](uint16_t type, Bytes payload) {
    visit(type, payload);
    return false;
  });
}

Request::Request(uint16_t type, uint16_t flags, size_t header_size) {
  nlmsghdr* message = mnl_nlmsg_put_header(buffer_.data());
  message->nlmsg_type = type;
  message->nlmsg_flags = NLM_F_REQUEST | flags;
  mnl_nlmsg_put_extra_header(message, header_size);
}

Request::Request(uint8_t subsystem, uint8_t type, uint16_t flags, uint8_t family, uint16_t resource)
    : Request(static_cast<uint16_t>(subsystem << 8 | type), flags, sizeof(nfgenmsg)) {
  *static_cast<nfgenmsg*>(mnl_nlmsg_get_payload(get())) = {family, NFNETLINK_V0, htons(resource)};
}

Socket::Socket(int protocol)
    : socket_(mnl_socket_open2(protocol, SOCK_CLOEXEC), mnl_socket_close), buffer_(largest_reply) {
  int on = 1;
  if (!socket_ || mnl_socket_bind(socket_.get(), 0, MNL_SOCKET_AUTOPID) < 0 ||
      mnl_socket_setsockopt(socket_.get(), NETLINK_CAP_ACK, &on, sizeof on) < 0) {
    throw_error(errno, "open a netlink socket");
  }
}

void Socket::join(int group) {
  if (mnl_socket_setsockopt(socket_.get(), NETLINK_ADD_MEMBERSHIP, &group, sizeof group) < 0) {
    throw_error(errno, "follow the kernel's network changes");
  }
}

void Socket::leave(int group) {
  mnl_socket_setsockopt(socket_.get(), NETLINK_DROP_MEMBERSHIP, &group, sizeof group);
}

void Socket::send(std::span<const char> messages, std::string_view action) {
  if (messages.size() > send_limit_) {
    // A transaction is one datagram. In a user namespace only the second call is permitted, up to wmem_max.
    const int size = static_cast<int>(messages.size());
    if (setsockopt(fd(), SOL_SOCKET, SO_SNDBUFFORCE, &size, sizeof size) < 0) {
      setsockopt(fd(), SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
    }
    send_limit_ = messages.size();
  }
  if (mnl_socket_sendto(socket_.get(), messages.data(), messages.size()) < 0) throw_error(errno, action);
}

// Not mnl_cb_run, which gives up on a dump whenever anything is committed meanwhile.
bool Socket::ask(Request& request, std::string_view action, const Visitor& visit) {
  request.get()->nlmsg_seq = ++sequence_;
  send({reinterpret_cast<const char*>(request.get()), request.get()->nlmsg_len}, action);
  int error = 0;
  for (bool done = false; !done;) {
    const ssize_t size = mnl_socket_recvfrom(socket_.get(), buffer_.data(), buffer_.size());
    if (size < 0 && errno != EINTR) throw_error(errno, action);
    walk_messages(buffer_.data(), size, [&](const nlmsghdr& message) {
      if (message.nlmsg_seq != sequence_) return;
      if (message.nlmsg_type == NLMSG_DONE || message.nlmsg_type == NLMSG_ERROR) {
        done = true;
        error = -header_of<int>(message);
      } else if (visit) {
        visit(message);
      }
    });
  }
  if (error > 0 && error != ENOENT) throw_error(error, action);
  return error != ENOENT;
}

bool Socket::drain(const Visitor& visit) {
  for (bool complete = true;;) {
    const ssize_t size = recv(fd(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    if (size >= 0) {
      walk_messages(buffer_.data(), size, visit);
    } else if (errno == ENOBUFS) {
      complete = false;
    } else if (errno == EAGAIN) {
      return complete;
    } else {
      throw_error(errno, "read from a netlink socket");
    }
  }
}

}  // namespace antidrift::nft
