#pragma once

#include <string>

#include "policyd/core/rule.h"
#include "policyd/settings/file_source.h"

namespace antidrift {

Bundle parse_bundle(std::string_view text, const std::string& path);

// The shipped bundles, and root's own: each NAME.toml in `folder`, which replaces a shipped one of that name.
Bundles read_bundles(const std::string& folder, const FileSource& files = {});

}  // namespace antidrift
