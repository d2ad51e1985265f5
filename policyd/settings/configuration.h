#pragma once

#include <optional>
#include <string>

#include "policyd/settings/ruling.h"

namespace antidrift {

// What the configuration file came to at one moment, with its lists and with every bundle, shipped or root's.
struct Configuration {
  Configuration() = default;
  Configuration(Settings its_settings, CompiledRuling its_ruling);

  Settings settings;
  CompiledRuling compiled;
  std::string digest;  // of both; a comment or the order of keys plays no part
};

Configuration read_configuration(const std::string& path);

// The copy in state_dir of the configuration that was last accepted. policyd starts from it, so no edit, restart or
// upgrade loosens anything.
class AcceptedCopy {
 public:
  explicit AcceptedCopy(const std::string& state_dir) : folder_(state_dir + "/accepted") {}

  const std::string& folder() const { return folder_; }

  // Nothing if there is none. It throws if it is damaged, or from a newer release.
  std::optional<Configuration> read() const;

  // After a crash there is the old copy or the new one.
  void replace(const Configuration& configuration) const;

 private:
  std::string folder_;
};

}  // namespace antidrift
