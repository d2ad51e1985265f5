#pragma once

#include <string>

struct sd_bus_message;

namespace antidrift {

// A list of the message's arguments. A struct is a list, a dictionary with text keys an object, and a variant its
// content. Fractions and descriptors are null.
std::string arguments_as_json(sd_bus_message* message);

}  // namespace antidrift
