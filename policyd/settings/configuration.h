#pragma once

#include <map>
#include <optional>
#include <string>

#include "policyd/settings/ruling.h"

namespace antidrift {

// The configuration file with every bundle and list file that it draws on, as they were at one moment.
struct Configuration {
  Settings settings;
  CompiledRuling compiled;
  std::map<std::string, std::string> files;  // the hash of each, by path
  std::string digest;                        // of them all
};

Configuration read_configuration(const std::string& path);

// The copy in state_dir of the configuration that was last accepted. policyd starts from it, so neither an edit nor
// a restart loosens anything.
class AcceptedCopy {
 public:
  explicit AcceptedCopy(const std::string& state_dir) : folder_(state_dir + "/accepted") {}

  const std::string& folder() const { return folder_; }

  // Nothing if there is none. It throws if it is damaged, or from a newer release.
  std::optional<Configuration> read() const;

  // Reads the files again, and throws if they have changed. After a crash there is the old copy or the new one.
  void replace(const Configuration& configuration) const;

 private:
  std::string folder_;
};

}  // namespace antidrift
