#include "tools/sandbox/reactor.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <vector>

namespace antidrift::sandbox {

Reactor::Reactor() : stop_(checked(::eventfd(0, EFD_CLOEXEC), "create an event")) {}

Reactor::~Reactor() {
  ::eventfd_write(stop_.get(), 1);
  if (thread_.joinable()) thread_.join();
}

void Reactor::watch(Descriptor descriptor, Handler handler) {
  const int fd = descriptor.get();
  watched_[fd] = std::pair(std::move(descriptor), std::move(handler));
}

void Reactor::accept(Descriptor listener, Handler handler) {
  watch(std::move(listener), [this, handler = std::move(handler)](int fd) {
    Descriptor connection(::accept4(fd, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (connection) watch(std::move(connection), handler);
    return true;
  });
}

void Reactor::every(Wait interval, std::function<void()> action) {
  Descriptor timer(checked(::timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), "create a timer"));
  const timespec period{interval.count() / 1000, interval.count() % 1000 * 1'000'000};
  const itimerspec schedule{period, period};
  checked(::timerfd_settime(timer.get(), 0, &schedule, nullptr), "set a timer");
  watch(std::move(timer), [action = std::move(action)](int fd) {
    uint64_t expirations = 0;
    if (::read(fd, &expirations, sizeof expirations) > 0) action();
    return true;
  });
}

void Reactor::start() {
  thread_ = std::thread([this] { serve(); });
}

void Reactor::serve() {
  for (;;) {
    std::vector<pollfd> polled{{.fd = stop_.get(), .events = POLLIN}};
    for (const auto& [fd, entry] : watched_) polled.push_back({.fd = fd, .events = POLLIN});
    if (::poll(polled.data(), polled.size(), -1) < 0) continue;
    if (polled.front().revents != 0) return;
    for (const pollfd& one : polled) {
      if (one.revents != 0 && !watched_.at(one.fd).second(one.fd)) watched_.erase(one.fd);
    }
  }
}

bool read_more(int connection, std::string& received) {
  std::array<char, 65536> block;
  const ssize_t size = ::recv(connection, block.data(), block.size(), 0);
  if (size > 0) received.append(block.data(), static_cast<size_t>(size));
  return size > 0 || (size < 0 && errno == EAGAIN);
}

bool send_text(int connection, std::string_view text) {
  return ::send(connection, text.data(), text.size(), MSG_NOSIGNAL) >= 0 || errno == EAGAIN;
}

}  // namespace antidrift::sandbox
