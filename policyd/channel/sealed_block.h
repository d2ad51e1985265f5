#pragma once

#include <memory>
#include <string_view>

#include "policyd/system/descriptor.h"

namespace antidrift::channel {

// Copies bytes to a file in memory that nobody can change.
Descriptor seal(std::string_view bytes);

struct MappedBlock {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};
MappedBlock map_sealed(const Descriptor& file);

}  // namespace antidrift::channel
