#pragma once

#include <endian.h>
#include <libmnl/libmnl.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace antidrift::nft {

using Bytes = std::span<const uint8_t>;

// A run of netlink attributes. One that is absent reads as empty, or as zero.
class Attributes {
 public:
  explicit Attributes(Bytes bytes) : bytes_(bytes) {}
  Attributes(const nlmsghdr& message, size_t header_size);

  Bytes bytes(uint16_t type) const;
  Attributes nested(uint16_t type) const { return Attributes(bytes(type)); }
  std::string_view text(uint16_t type) const;
  void for_each(const std::function<void(uint16_t type, Bytes payload)>& visit) const;

  // In the byte order in which it was sent.
  template <class Number>
  Number number(uint16_t type) const {
    Number value{};
    if (const Bytes found = bytes(type); found.size() >= sizeof value)
      std::memcpy(&value, found.data(), sizeof value);
    return value;
  }
  uint32_t be32(uint16_t type) const { return be32toh(number<uint32_t>(type)); }  // as netfilter sends them

 private:
  Bytes bytes_;
};

template <class Header>
const Header& header_of(const nlmsghdr& message) {
  return *static_cast<const Header*>(mnl_nlmsg_get_payload(&message));
}

// One small message to the kernel.
class Request {
 public:
  Request(uint16_t type, uint16_t flags, size_t header_size);
  Request(uint8_t subsystem, uint8_t type, uint16_t flags, uint8_t family, uint16_t resource = 0);  // netfilter's

  nlmsghdr* get() { return reinterpret_cast<nlmsghdr*>(buffer_.data()); }

 private:
  alignas(nlmsghdr) std::array<char, 1024> buffer_{};
};

// Failures are std::system_error, as "cannot <action>: <reason>".
class Socket {
 public:
  using Visitor = std::function<void(const nlmsghdr&)>;

  explicit Socket(int protocol);

  int fd() const { return mnl_socket_get_fd(socket_.get()); }
  uint32_t port_id() const { return mnl_socket_get_portid(socket_.get()); }
  void join(int group);
  void leave(int group);

  // The kernel has acted on the messages by the time that this returns.
  void send(std::span<const char> messages, std::string_view action);

  // Sends a dump request, or one with NLM_F_ACK, and visits the replies. Returns false if there is no such object.
  bool ask(Request& request, std::string_view action, const Visitor& visit = {});

  // Visits what has arrived, without waiting. Returns false if the kernel had to drop some of it.
  bool drain(const Visitor& visit);

 private:
  std::unique_ptr<mnl_socket, int (*)(mnl_socket*)> socket_;
  std::vector<char> buffer_;
  size_t send_limit_ = size_t{64} << 10;
  uint32_t sequence_ = 0;
};

[[noreturn]] void throw_error(int code, std::string_view action);

}  // namespace antidrift::nft
