#pragma once

#include <netinet/in.h>
#include <sys/types.h>

#include <optional>

namespace antidrift {

// The account that holds the TCP socket on IPv4 loopback with these ends. With no remote end, the one whose
// listener a connection would reach. Nothing if no process holds such a socket.
std::optional<uid_t> tcp_socket_owner(const sockaddr_in& local, const sockaddr_in& remote = {});

// The account at the other end of such a connection.
std::optional<uid_t> peer_account(int connection);

}  // namespace antidrift
