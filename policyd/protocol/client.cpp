#include "policyd/protocol/client.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "policyd/system/clock.h"
#include "policyd/system/unique_id.h"

namespace antidrift {

std::string socket_path(const std::string& option) {
  const char* variable = std::getenv("ANTIDRIFT_SOCKET");
  if (!option.empty()) return option;
  return variable != nullptr && *variable != '\0' ? variable : std::string("/run/antidrift/") + socket_name;
}

Client::Client(std::string path, Duration patience)
    : path_(std::move(path)),
      patience_(patience),
      socket_(checked(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "open a socket")) {
  sockaddr_un address{AF_UNIX};
  if (path_.size() >= sizeof address.sun_path)
    invalid("the socket's path {} is too long; choose a shorter one", quote(path_));
  path_.copy(address.sun_path, path_.size());
  const timeval limit{patience / 1s, (patience % 1s).count() * 1000};
  setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return;
  if (errno == EACCES)
    fail(Fault::unauthorised, "this account may not open {}; check the mode of its folder", path_);
  lost(fmt::format("is not running ({})", std::strerror(errno)));
}

void Client::lost(std::string_view how) const {
  fail(Fault::unavailable, "policyd at {} {}, so nothing is confirmed as enforced", path_, how);
}

std::string Client::call_json(std::string_view method, std::string params, std::string request_id) {
  return ask(method, std::move(params), std::move(request_id))["result"].text();
}

json::Document Client::ask(std::string_view method, std::string params, std::string request_id) {
  if (request_id.empty()) request_id = unique_id();
  const std::string line =
      encode_request({protocol_version, ++sequence_, request_id, std::string(method), {std::move(params)}});
  if (line.size() > max_request_size) invalid("the request is over the limit of {} MB", max_request_size >> 20);
  // If this fails, policyd may have said why before it hung up, so the answer is read all the same.
  std::string_view rest = line;
  for (ssize_t sent = 0;
       !rest.empty() && (sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL)) > 0;) {
    rest.remove_prefix(static_cast<size_t>(sent));
  }

  for (const Deadline deadline = boot_time() + patience_; boot_time() < deadline;) {
    const auto reply = next_line(deadline);
    if (!reply) continue;
    if (const auto topic = reply->root().find("notification")) {
      notifications_.push_back({std::string(topic->as_string()), *reply});
      continue;
    }
    // An answer to an earlier call that was given up on.
    if (const auto id = (*reply)["request_id"].as_string(); !id.empty() && id != request_id) continue;
    if ((*reply)["ok"].as_bool()) return *reply;
    const json::Value error = (*reply)["error"];
    throw Error(parse_enum<Fault>(error["code"].as_string()), std::string(error["message"].as_string()));
  }
  lost("does not answer");
}

std::optional<Notification> Client::next_notification(std::optional<Duration> timeout) {
  const auto deadline = timeout ? std::optional(boot_time() + *timeout) : std::nullopt;
  while (notifications_.empty()) {
    const auto line = next_line(deadline);
    if (!line) return std::nullopt;
    if (const auto topic = line->root().find("notification"))
      return Notification{std::string(topic->as_string()), *line};
  }
  Notification next = std::move(notifications_.front());
  notifications_.pop_front();
  return next;
}

std::optional<json::Document> Client::next_line(std::optional<Deadline> deadline) {
  for (size_t searched = 0;;) {
    if (const size_t end = received_.find('\n', searched); end != std::string::npos) {
      const std::string taken = std::exchange(received_, received_.substr(end + 1));
      return json::Document(std::string_view(taken).substr(0, end));
    }
    searched = received_.size();
    pollfd waiting{socket_.get(), POLLIN};
    const auto left = deadline ? std::max(*deadline - boot_time(), Duration(0)).count() : -1;
    if (::poll(&waiting, 1, static_cast<int>(left)) <= 0) return std::nullopt;
    std::array<char, 65536> block;
    const ssize_t got = ::recv(socket_.get(), block.data(), block.size(), 0);
    if (got <= 0) lost("has stopped");
    received_.append(block.data(), static_cast<size_t>(got));
  }
}

}  // namespace antidrift
