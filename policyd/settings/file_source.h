#pragma once

#include <functional>

#include "policyd/system/file.h"

namespace antidrift {

// Where bundles and list files come from: the disk, or the copies that were kept with an accepted configuration.
struct FileSource {
  std::function<std::string(const std::string& path, size_t limit)> read = read_file;
  std::function<std::vector<std::string>(const std::string& folder)> list = list_folder;
};

}  // namespace antidrift
