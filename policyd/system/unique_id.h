#pragma once

#include <string>

namespace antidrift {

// A ULID: 26 characters that sort by the time at which they were made.
std::string unique_id();

}  // namespace antidrift
