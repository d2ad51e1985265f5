#pragma once

#include <fmt/core.h>
#include <netinet/in.h>

#include <string>

namespace antidrift {

// Not `localhost`, which may lead to ::1, where another account could be listening.
inline std::string page_url(uint16_t port) {
  return fmt::format("http://127.0.0.1:{}/", port);
}

struct PageAddress {
  explicit PageAddress(uint16_t port) : address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}} {}

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&address); }

  sockaddr_in address;
  socklen_t size = sizeof address;
};

}  // namespace antidrift
