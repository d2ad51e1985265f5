#include "policyd/channel/link.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace antidrift::channel {
namespace {

struct alignas(cmsghdr) FileSpace {
  std::array<char, CMSG_SPACE(max_message_files * sizeof(int))> bytes;
};

int flags_for(Wait wait) {
  return wait == Wait::yes ? 0 : MSG_DONTWAIT;
}

}  // namespace

std::pair<Descriptor, Descriptor> Link::socket_pair() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "open a channel to the resolver");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// The buffer is not cleared, so that pages which no message reaches cost nothing.
Link::Link(Descriptor socket)
    : socket_(std::move(socket)), buffer_(std::make_unique_for_overwrite<char[]>(max_message_size)) {}

bool Link::send(std::string_view bytes, Wait wait, std::span<const int> files) {
  iovec data{const_cast<char*>(bytes.data()), bytes.size()};
  msghdr header{.msg_iov = &data, .msg_iovlen = 1};
  FileSpace space{};
  if (!files.empty()) {
    header.msg_control = &space;
    header.msg_controllen = CMSG_SPACE(files.size_bytes());
    cmsghdr* control = CMSG_FIRSTHDR(&header);
    *control = {.cmsg_len = CMSG_LEN(files.size_bytes()), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(control), files.data(), files.size_bytes());
  }
  while (sendmsg(fd(), &header, MSG_NOSIGNAL | flags_for(wait)) < 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

Message Link::receive(Wait wait) {
  iovec data{buffer_.get(), max_message_size};
  FileSpace space;
  msghdr header{.msg_iov = &data, .msg_iovlen = 1, .msg_control = &space, .msg_controllen = sizeof space};
  ssize_t size = 0;
  do {
    size = recvmsg(fd(), &header, MSG_CMSG_CLOEXEC | flags_for(wait));
  } while (size < 0 && errno == EINTR);
  if (size <= 0) return {.closed = size == 0 || errno != EAGAIN};

  Message message{.bytes = {buffer_.get(), static_cast<size_t>(size)}};
  if (const cmsghdr* control = CMSG_FIRSTHDR(&header); control != nullptr && control->cmsg_type == SCM_RIGHTS) {
    std::array<int, max_message_files> files{};
    const size_t count = (control->cmsg_len - CMSG_LEN(0)) / sizeof(int);
    std::memcpy(files.data(), CMSG_DATA(control), count * sizeof(int));
    for (const int file : std::span(files).first(count)) message.files.emplace_back(file);
  }
  return message;
}

}  // namespace antidrift::channel
