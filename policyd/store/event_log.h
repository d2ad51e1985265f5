#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "policyd/chain/file.h"
#include "policyd/core/event.h"
#include "policyd/core/state.h"
#include "policyd/store/event_files.h"

namespace antidrift {

inline constexpr int64_t event_schema_version = 1;

// The state, with what is needed to tell whether its deadlines still mean anything.
struct SavedState {
  State state;
  Now at;
  std::string boot_id;
};

// policyd's end of the event log. The last record of each step carries the whole state, so the log is also
// where policyd restarts from, and a step that a crash cut short did not happen.
class EventLog {
 public:
  static constexpr size_t max_file_size = size_t{4} << 20;

  struct Recovery {
    std::optional<SavedState> saved;
    std::string torn;      // an unfinished last line, now cut off
    bool damaged = false;  // the end of the log is not as it was written, so `saved` may not be the last state
    std::string refusal;   // why the log can be neither read nor written
  };

  // `anchor` is the head as last seen elsewhere. A log from a newer release is left untouched.
  EventLog(const std::string& state_dir, const chain::Head& anchor);

  const Recovery& recovery() const { return recovery_; }
  chain::Head head() const { return file_ ? file_->head() : chain::Head(); }
  const EventFiles& files() const { return files_; }

  // Each is on disk on return, and gives back the lines that it wrote. `events` is not empty.
  std::string commit(std::span<const Event> events, const SavedState& saved);
  std::string note(const Event& event);  // changes no state

  // The next record opens a new file.
  void close_file() { closed_ = true; }
  void limit_file_size(size_t size) { file_limit_ = std::min(size, max_file_size); }
  uint64_t files_opened() const { return files_opened_; }

 private:
  void restore();
  std::string write(const std::vector<std::string>& objects, WallTime time);

  EventFiles files_;
  std::optional<chain::File> file_;
  Recovery recovery_;
  SavedState saved_;
  size_t file_limit_ = max_file_size;
  bool closed_ = false;
  uint64_t files_opened_ = 0;
};

}  // namespace antidrift
