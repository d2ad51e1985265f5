#pragma once

#include <string>
#include <vector>

#include "policyd/core/machine.h"
#include "policyd/settings/file_source.h"
#include "policyd/settings/settings.h"

namespace antidrift {

struct CompiledRuling {
  Ruling ruling;
  std::vector<std::string> warnings;  // lines of list files that were skipped
};

// Reads the bundles and list files that the settings name.
CompiledRuling compile_ruling(const Settings& settings, const FileSource& files = {});

}  // namespace antidrift
