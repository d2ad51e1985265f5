#pragma once

#include <functional>

#include "policyd/system/file.h"

namespace antidrift {

// Where bundles and list files come from: the disk, or the copies that were kept with an accepted configuration.
struct FileSource {
  using Take = std::function<void(std::string_view block)>;

  std::function<void(const std::string& path, const Take& take, size_t limit)> read = for_each_block;
  std::function<std::vector<std::string>(const std::string& folder)> list = list_folder;
};

}  // namespace antidrift
