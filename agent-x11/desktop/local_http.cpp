#include "agent-x11/desktop/local_http.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>

#include "policyd/core/error.h"
#include "policyd/core/text.h"
#include "policyd/system/clock.h"
#include "policyd/system/descriptor.h"

namespace antidrift::agent {
namespace {

constexpr Duration http_patience = 2s;
constexpr size_t max_response_size = size_t{1} << 20;

std::string read_to_end(int socket) {
  std::string response;
  std::array<char, 4096> block;
  for (const Deadline deadline = boot_time() + http_patience; response.size() <= max_response_size;) {
    pollfd waiting{socket, POLLIN};
    const Duration left = deadline - boot_time();
    if (left <= 0s || ::poll(&waiting, 1, static_cast<int>(left.count())) == 0)
      fail(Fault::failed, "no answer in time");
    const ssize_t got = ::recv(socket, block.data(), block.size(), MSG_DONTWAIT);
    if (got == 0) return response;
    if (got > 0) response.append(block.data(), static_cast<size_t>(got));
    if (got < 0 && errno != EAGAIN) fail(Fault::failed, "{}", std::strerror(errno));
  }
  fail(Fault::failed, "the answer is over the limit of 1 MB");
}

}  // namespace

std::string get_local(uint16_t port, std::string_view path, std::string_view bearer_key) {
  const Descriptor socket(checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "open a socket"));
  const timeval limit{http_patience / 1s, 0};
  setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0)
    fail(Fault::unavailable, "127.0.0.1:{}: {}", port, std::strerror(errno));
  // An answer to HTTP/1.0 has no chunks, and ends with the connection.
  const std::string request =
      fmt::format("GET {} HTTP/1.0\r\nHost: 127.0.0.1:{}\r\n{}\r\n", path, port,
                  bearer_key.empty() ? "" : fmt::format("Authorization: Bearer {}\r\n", bearer_key));
  ::send(socket.get(), request.data(), request.size(), MSG_NOSIGNAL);

  const std::string response = read_to_end(socket.get());
  const size_t head = response.find("\r\n\r\n");
  if (head == std::string::npos || !response.starts_with("HTTP/1.")) fail(Fault::failed, "the answer is not HTTP");
  const std::string_view status = trim(std::string_view(response).substr(8, response.find('\r') - 8));
  // An error's body is left out, since it may repeat an event, with its title.
  if (!status.starts_with("200")) fail(Fault::failed, "HTTP {}", printable(status.substr(0, 80)));
  return response.substr(head + 4);
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    encoded += std::isalnum(byte) != 0 || c == '-' || c == '_' || c == '.' ? std::string(1, c)
                                                                           : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace antidrift::agent
