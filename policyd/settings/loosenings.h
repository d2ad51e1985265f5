#pragma once

#include "policyd/settings/configuration.h"

namespace antidrift {

// Each way in which `next` permits what `now` does not, in words. With none, it may apply at once.
std::vector<std::string> loosenings(const Configuration& now, const Configuration& next);

}  // namespace antidrift
