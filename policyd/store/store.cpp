#include "policyd/store/store.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "policyd/store/history_writer.h"
#include "policyd/store/schema.h"
#include "policyd/system/file.h"

namespace antidrift {
namespace {

std::string history_path(const std::string& state_dir) {
  return state_dir + "/history.db";
}

void attempt(std::string& problem, const std::function<void()>& work) {
  try {
    work();
    problem.clear();
  } catch (const std::runtime_error& error) {
    problem = error.what();
  }
}

}  // namespace

Store::Store(const std::string& state_dir, const chain::Head& witnessed) {
  chain::Head anchor;
  open(history_problem_,
       [&] { anchor = history_cursor(database_.emplace(history_path(state_dir), history_migrations())); });
  open(query_problem_, [&] { queries_.emplace(state_dir + "/queries.db"); });
  open(window_problem_, [&] { windows_.emplace(state_dir + "/windows.db"); });
  events_.emplace(state_dir, witnessed.sequence > anchor.sequence ? witnessed : anchor);
  if (const std::string& refusal = events_->recovery().refusal; !refusal.empty()) {
    history_problem_ = format_problem_ = refusal;
    database_.reset();
  }
  if (database_) attempt(history_problem_, [&] { catch_up(); });
}

void Store::open(std::string& problem, const std::function<void()>& opening) {
  attempt(problem, [&] {
    try {
      opening();
    } catch (const Error& error) {
      if (error.fault() == Fault::unknown_version) format_problem_ = error.what();
      throw;
    }
  });
}

QueryLog& Store::queries() {
  if (!queries_) throw Error(Fault::failed, query_problem_);
  return *queries_;
}

WindowLog& Store::windows() {
  if (!windows_) throw Error(Fault::failed, window_problem_);
  return *windows_;
}

Database& Store::database() {
  if (!database_) throw Error(Fault::failed, history_problem_);
  if (!history_problem_.empty()) attempt(history_problem_, [&] { catch_up(); });
  return *database_;
}

void Store::catch_up() {
  database_->transaction(Database::Durability::rebuildable, [&] {
    HistoryWriter writer(*database_);
    events_->files().read_after(history_cursor(*database_).sequence,
                                [&](const auto& record) { writer.take(record); });
  });
}

void Store::absorb(std::string_view lines) {
  if (!database_) return;
  const bool behind = !history_problem_.empty();
  attempt(history_problem_, [&] {
    if (behind) return catch_up();
    database_->transaction(Database::Durability::rebuildable, [&] {
      HistoryWriter writer(*database_);
      for (const auto line : split(lines, "\n")) writer.take(*chain::Record::read(line));
    });
  });
}

void Store::record_queries(std::span<const QueryRow> rows, int64_t dropped,
                           const std::optional<std::string>& commitment_id) {
  if (queries_) attempt(query_problem_, [&] { queries_->add(rows, dropped, commitment_id); });
}

void Store::prune_queries(WallTime oldest) {
  if (queries_) attempt(query_problem_, [&] { queries_->prune(oldest); });
}

void Store::record_windows(std::span<const AppTime> times, WallTime now) {
  if (windows_) attempt(window_problem_, [&] { windows_->add(times, now); });
}

void Store::prune_windows(WallTime oldest) {
  if (windows_) attempt(window_problem_, [&] { windows_->prune(oldest); });
}

std::vector<std::string> Store::problems() const {
  std::vector<std::string> problems;
  if (!history_problem_.empty())
    problems.push_back("History and the planner are not being kept: " + history_problem_);
  if (!query_problem_.empty()) problems.push_back("Look-ups are not being logged: " + query_problem_);
  if (!window_problem_.empty()) problems.push_back("Time per app is not being kept: " + window_problem_);
  return problems;
}

std::optional<Descriptor> claim_state(const std::string& state_dir) {
  make_folder(state_dir, 0700);
  Descriptor folder(checked(::open(state_dir.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open " + state_dir));
  if (::flock(folder.get(), LOCK_EX | LOCK_NB) != 0) return std::nullopt;
  return folder;
}

chain::Head read_anchor(const std::string& state_dir) {
  if (::access(history_path(state_dir).c_str(), F_OK) != 0) return {};
  chain::Head anchor;
  std::string problem;  // the log can be checked without it
  attempt(problem, [&] {
    Database database(history_path(state_dir), history_migrations());
    anchor = history_cursor(database);
  });
  return anchor;
}

}  // namespace antidrift
