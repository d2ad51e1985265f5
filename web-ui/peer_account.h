#pragma once

#include <sys/types.h>

#include <optional>

namespace antidrift::web {

// Who owns the other end of an IPv4 loopback connection. Nothing if no process holds that end any more.
std::optional<uid_t> peer_account(int connection);

}  // namespace antidrift::web
