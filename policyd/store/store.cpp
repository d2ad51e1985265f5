#include "policyd/store/store.h"

#include <unistd.h>

#include "policyd/store/history_writer.h"
#include "policyd/store/schema.h"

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

Store::Store(const std::string& state_dir) {
  chain::Head anchor;
  attempt(history_problem_,
          [&] { anchor = history_cursor(database_.emplace(history_path(state_dir), history_migrations())); });
  attempt(query_problem_, [&] { queries_.emplace(state_dir + "/queries.db"); });
  attempt(window_problem_, [&] { windows_.emplace(state_dir + "/windows.db"); });
  events_.emplace(state_dir, anchor);
  if (database_) attempt(history_problem_, [&] { catch_up(); });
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
