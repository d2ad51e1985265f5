#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace antidrift::agent {

// The body of a GET from 127.0.0.1, within two seconds and a megabyte. A server that is not there is
// Fault::unavailable, and any status but 200 is Fault::failed.
std::string get_local(uint16_t port, std::string_view path, std::string_view bearer_key);

// For one segment of a path.
std::string percent_encoded(std::string_view text);

}  // namespace antidrift::agent
