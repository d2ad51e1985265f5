#include "policyd/system/poller.h"

#include <sys/epoll.h>

namespace antidrift {

Poller::Poller() : epoll_(checked(epoll_create1(EPOLL_CLOEXEC), "wait for descriptors")) {}

void Poller::add(int fd) {
  epoll_event event{.events = EPOLLIN};
  checked(epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, fd, &event), "wait for a descriptor");
}

}  // namespace antidrift
