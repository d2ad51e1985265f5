#include "policyd/daemon/retention.h"

#include "policyd/daemon/journal.h"
#include "policyd/store/log_keeping.h"

namespace antidrift {

void Retention::keep(RuntimeState state, const Now& now) {
  if (now.boot < next_ && store_.events().files_opened() == log_files_seen_) return;
  try {
    keep_log(store_, {settings_.event_retention, size_t{settings_.max_event_megabytes} << 20}, state, now.wall);
  } catch (const std::runtime_error& error) {
    journal(error.what());
  }
  log_files_seen_ = store_.events().files_opened();
  if (now.boot < next_) return;
  next_ = now.boot + std::min<Duration>({1h, settings_.query_retention, settings_.window_retention});
  store_.prune_windows(now.wall - settings_.window_retention);
  store_.prune_queries(now.wall - settings_.query_retention);
}

}  // namespace antidrift
