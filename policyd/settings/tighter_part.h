#pragma once

#include "policyd/settings/configuration.h"

namespace antidrift {

// `now` with every change from `next` that does not loosen it. Nothing if there is no such change.
std::optional<Configuration> tighter_part(const Configuration& now, const Configuration& next);

}  // namespace antidrift
