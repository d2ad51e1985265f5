#pragma once

#include <string_view>

namespace antidrift {

// A file that the build put into the program: see antidrift_embed in config/cmake/embed.cmake.
struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

}  // namespace antidrift
