#include "policyd/daemon/portal_probe.h"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <memory>

#include "policyd/core/error.h"
#include "policyd/core/text.h"
#include "policyd/system/clock.h"
#include "policyd/system/descriptor.h"

namespace antidrift {
namespace {

constexpr Duration patience_per_address = 3s;
constexpr size_t addresses_tried = 4;
constexpr size_t response_bytes_read = 8192;

struct HostLookup {
  int error = 0;
  std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses;
};

// The closing dot keeps the search domains out of it.
HostLookup look_up_host(const DomainName& host) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error = getaddrinfo((host.text() + ".").c_str(), "80", &hints, &found);
  return {error, {found, freeaddrinfo}};
}

std::string start_of_response(const addrinfo& server, std::string_view request) {
  const Descriptor connection(::socket(server.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const Deadline limit = boot_time() + patience_per_address;
  const auto becomes = [&](short ready) {
    pollfd waiting{connection.get(), ready};
    const Duration left = limit - boot_time();
    return left > 0ms && ::poll(&waiting, 1, static_cast<int>(left.count())) > 0;
  };
  if (::connect(connection.get(), server.ai_addr, server.ai_addrlen) < 0 && errno != EINPROGRESS) return "";
  if (!becomes(POLLOUT) || ::send(connection.get(), request.data(), request.size(), MSG_NOSIGNAL) < 0) return "";
  std::array<char, response_bytes_read> response;
  size_t size = 0;
  while (size < response.size() && becomes(POLLIN)) {
    const ssize_t got = ::recv(connection.get(), &response[size], response.size() - size, 0);
    if (got <= 0) break;
    size += static_cast<size_t>(got);
  }
  return {response.data(), size};
}

std::string_view header_value(std::string_view head, std::string_view name) {
  for (const std::string_view line : split(head, "\r\n")) {
    const size_t colon = line.find(':');
    if (colon != std::string_view::npos && ascii_lower(line.substr(0, colon)) == name)
      return trim(line.substr(colon + 1));
  }
  return "";
}

}  // namespace

ProbeResult read_probe_response(std::string_view response, const CheckPage& page) {
  const size_t gap = std::min({response.find("\r\n\r\n"), response.find("\n\n"), response.size()});
  const std::string_view head = response.substr(0, gap);
  const std::string_view body = trim(response.substr(gap));
  const auto words = split(head, " \r\n");
  const unsigned code = words.size() > 1 && words[0].starts_with("HTTP/") ? parse_number(words[1]).value_or(0) : 0;
  const std::string_view location = header_value(head, "location");

  const bool says_online = body.empty() || body.starts_with("NetworkManager is online") ||
                           header_value(head, "x-networkmanager-status") == "online";
  // Were the page itself to move to HTTPS, every network would look like a portal.
  const bool upgrades = location == "https://" + page.host.text() + page.path;
  const bool redirects = code / 100 == 3 && !location.empty() && !upgrades;
  if (!redirects && code != 511 && (code != 200 || says_online)) return {};
  return {ProbeResult::Kind::portal, is_plain_link(location) ? std::string(location) : page.text()};
}

ProbeResult probe_for_portal(const CheckPage& page) {
  const auto [error, addresses] = look_up_host(page.host);
  if (error != 0) {
    return {error == EAI_AGAIN ? ProbeResult::Kind::silent : ProbeResult::Kind::absent,
            fmt::format("{} does not resolve ({})", page.host.text(), gai_strerror(error))};
  }
  const std::string request = fmt::format("GET {} HTTP/1.0\r\nHost: {}\r\n\r\n", page.path, page.host.text());
  const addrinfo* server = addresses.get();
  for (size_t tried = 0; server != nullptr && tried < addresses_tried; ++tried, server = server->ai_next) {
    const std::string response = start_of_response(*server, request);
    if (!response.empty()) return read_probe_response(response, page);
  }
  return {ProbeResult::Kind::silent, page.text() + " does not answer"};
}

void look_up_again(std::span<const DomainName> names) {
  for (const DomainName& name : names) {
    if (look_up_host(name).error == EAI_AGAIN) return;
  }
}

}  // namespace antidrift
