#pragma once

#include <optional>
#include <string>

#include "policyd/core/domain_name.h"

// Real traffic, sent as this user. Whatever leaves is addressed to 192.0.2.1, which is reserved for documentation
// and belongs to nobody.
namespace antidrift::doctor {

inline constexpr const char* nowhere = "192.0.2.1";

// Whether there is a route for the other probes to take.
bool has_route();

enum class DnsReply { none, addresses, nothing_there, failure };
// For an IPv4 address, from the server at this one.
DnsReply ask(const char* server, uint16_t port, const DomainName& name);

// The C library's error, unless it found the name or found that there is none.
std::optional<std::string> system_look_up_failure(const DomainName& name);

// By this machine's own firewall, and at once.
bool is_refused();

}  // namespace antidrift::doctor
