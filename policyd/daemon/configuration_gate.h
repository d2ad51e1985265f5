#pragma once

#include <functional>
#include <optional>

#include "policyd/core/event.h"
#include "policyd/protocol/admin.h"
#include "policyd/settings/configuration.h"

namespace antidrift {

// Decides which configuration is in force. What the files tighten applies at once, and what they
// loosen only when it is approved.
class ConfigurationGate {
 public:
  // With no accepted copy the file is taken as it is, and this throws if it is broken.
  explicit ConfigurationGate(std::string path);

  const Settings& settings() const { return in_force_.settings; }
  const std::string& digest() const { return in_force_.digest; }

  // Reads the file again.
  void examine();

  // Of a file that waits for approval.
  std::optional<std::string> pending_digest() const;
  void approve();

  // Calls `start` with the configuration that is due. If that one is new and `start` throws, the old one gets a
  // turn.
  void take_up(const std::function<void(const Configuration&)>& start);

  ConfigurationStatus status() const;
  std::vector<std::string> problems() const;
  std::vector<std::string> warnings() const;

  // What has happened since the last call, for the event log.
  std::vector<std::pair<std::string_view, Event::Details>> take_news() { return std::exchange(news_, {}); }

 private:
  void stamp_files(const Settings& settings);
  void consider(Configuration file);
  void reject(const std::string& why);
  void keep_copy(std::string_view cause, const std::vector<std::string>& loosens = {});

  std::string path_;
  Configuration in_force_;
  std::string why_no_copy_;               // while `in_force_` is the file, taken as it was
  std::optional<Configuration> due_;      // to be taken up
  std::optional<Configuration> pending_;  // waits for approval
  std::vector<std::string> loosenings_;   // of that one, or of `due_` once it is approved
  std::string problem_;
  std::string copy_problem_;
  std::map<std::string, std::string> stamps_;  // of each file, when it was last read
  std::vector<std::pair<std::string_view, Event::Details>> news_;
};

}  // namespace antidrift
