#include "tests/lab/harness/traffic.h"

#include <poll.h>

#include <array>
#include <cerrno>
#include <ostream>

namespace antidrift::lab {

EchoServer::EchoServer(const Host& host, const std::vector<uint16_t>& ports) {
  for (const uint16_t port : ports) {
    reactor_.accept(listen_on(host, Transport::tcp, "::", port), [](int connection) {
      std::string text;
      return read_more(connection, text) && send_text(connection, text);
    });
    reactor_.watch(listen_on(host, Transport::udp, "::", port), [](int socket) {
      if (const auto datagram = receive_datagram(socket)) reply_to(socket, *datagram, datagram->bytes);
      return true;
    });
  }
  reactor_.start();
}

StreamServer::StreamServer(const Host& host, uint16_t port) {
  reactor_.accept(listen_on(host, Transport::tcp, "::", port), [this](int connection) {
    std::string ignored;
    std::erase(connections_, connection);
    if (!read_more(connection, ignored)) return false;
    connections_.push_back(connection);
    return true;
  });
  Descriptor datagrams = listen_on(host, Transport::udp, "::", port);
  reactor_.every(Wait(20), [this, socket = datagrams.get()] {
    for (const int connection : connections_) send_text(connection, "frame\n");
    for (const auto& greeting : greetings_) reply_to(socket, greeting, "frame\n");
  });
  reactor_.watch(std::move(datagrams), [this](int socket) {
    auto datagram = receive_datagram(socket);
    if (datagram && datagram->bytes == "hello\n") greetings_.push_back(std::move(*datagram));
    return true;
  });
  reactor_.start();
}

std::ostream& operator<<(std::ostream& out, Reach reach) {
  return out << std::array{"open", "refused", "silent"}.at(static_cast<size_t>(reach));
}

Flow::Flow(const Host& from, Transport transport, const std::string& address, uint16_t port, Wait limit)
    : transport_(transport) {
  const SocketAddress server(address, port);
  socket_ = open_socket(from, transport, server);
  if (::connect(socket_.get(), server.get(), server.size) < 0 && errno != EINPROGRESS) {
    greeted_ = Reach::refused;
  } else if (ready(socket_.get(), POLLOUT, limit)) {
    greeted_ = exchange("hello\n", limit);
  }
}

Reach Flow::listen(Wait limit) {
  return exchange("", limit);
}

Reach Flow::talk(Wait limit) {
  return exchange("more\n", limit);
}

Reach Flow::await(Wait limit) {
  if (!ready(socket_.get(), POLLIN, limit)) return Reach::silent;
  std::string ignored;
  return read_more(socket_.get(), ignored) ? Reach::open : Reach::refused;
}

Reach Flow::exchange(std::string_view text, Wait limit) {
  Reach reach = broken_ ? Reach::refused : Reach::open;
  while (reach == Reach::open) reach = await(Wait(0));
  if (reach == Reach::silent)
    reach = text.empty() || send_text(socket_.get(), text) ? await(limit) : Reach::refused;
  broken_ = reach == Reach::refused && transport_ == Transport::tcp;
  return reach;
}

Reach probe(const Host& from, const std::string& address, Transport transport, uint16_t port, Wait limit) {
  return Flow(from, transport, address, port, limit).greeted();
}

}  // namespace antidrift::lab
