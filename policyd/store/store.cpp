#include "policyd/store/store.h"

#include <fcntl.h>
#include <sys/file.h>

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

template <class File>
File& Store::opened(Part<File>& part) try {
  if (part.refused) throw Error(Fault::failed, part.problem);
  if (part.file) return *part.file;
  if constexpr (std::same_as<File, Database>) {
    return part.file.emplace(part.path, history_migrations());
  } else {
    return part.file.emplace(part.path);
  }
} catch (const Error& error) {
  part.problem = error.what();
  if (error.fault() == Fault::unknown_version) {
    part.refused = true;
    format_problem_ = part.problem;
  }
  throw Error(Fault::failed, part.problem);
}

Store::Store(const std::string& state_dir, const chain::Head& witnessed)
    : history_{history_path(state_dir)}, queries_{state_dir + "/queries.db"}, windows_{state_dir + "/windows.db"} {
  chain::Head anchor;
  attempt(history_.problem, [&] { anchor = history_cursor(opened(history_)); });
  attempt(queries_.problem, [&] { queries(); });
  attempt(windows_.problem, [&] { windows(); });
  events_.emplace(state_dir, witnessed.sequence > anchor.sequence ? witnessed : anchor);
  if (const std::string& refusal = events_->recovery().refusal; !refusal.empty()) {
    history_.problem = format_problem_ = refusal;
    history_.refused = true;
  }
  attempt(history_.problem, [&] { catch_up(Database::Durability::rebuildable); });
}

QueryLog& Store::queries() {
  return opened(queries_);
}

WindowLog& Store::windows() {
  return opened(windows_);
}

Database& Store::database() {
  Database& database = opened(history_);
  if (!history_.problem.empty()) attempt(history_.problem, [&] { catch_up(Database::Durability::rebuildable); });
  return database;
}

void Store::catch_up(Database::Durability durability) {
  Database& database = opened(history_);
  database.transaction(durability, [&] {
    HistoryWriter writer(database);
    events_->files().read_after(history_cursor(database).sequence,
                                [&](const auto& record) { writer.take(record); });
  });
}

void Store::absorb(std::string_view lines, Database::Durability durability) {
  const bool behind = !history_.problem.empty();
  attempt(history_.problem, [&] {
    if (behind) return catch_up(durability);
    Database& database = opened(history_);
    database.transaction(durability, [&] {
      HistoryWriter writer(database);
      for (const auto line : split(lines, "\n")) writer.take(*chain::Record::read(line));
    });
  });
}

void Store::record_queries(std::span<const QueryRow> rows, int64_t dropped,
                           const std::optional<std::string>& commitment_id) {
  attempt(queries_.problem, [&] { queries().add(rows, dropped, commitment_id); });
}

void Store::prune_queries(WallTime oldest) {
  attempt(queries_.problem, [&] { queries().prune(oldest); });
}

void Store::record_windows(std::span<const AppTime> times, WallTime now) {
  attempt(windows_.problem, [&] { windows().add(times, now); });
}

void Store::prune_windows(WallTime oldest) {
  attempt(windows_.problem, [&] { windows().prune(oldest); });
}

std::vector<std::string> Store::problems() const {
  std::vector<std::string> problems;
  if (!history_.problem.empty())
    problems.push_back("History and the planner are not being kept: " + history_.problem);
  if (!queries_.problem.empty()) problems.push_back("Look-ups are not being logged: " + queries_.problem);
  if (!windows_.problem.empty()) problems.push_back("Time per app is not being kept: " + windows_.problem);
  return problems;
}

std::optional<Descriptor> claim_state(const std::string& state_dir) {
  make_folder(state_dir, 0700);
  Descriptor folder(checked(::open(state_dir.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open " + state_dir));
  if (::flock(folder.get(), LOCK_EX | LOCK_NB) != 0) return std::nullopt;
  return folder;
}

chain::Head read_anchor(const std::string& state_dir) {
  chain::Head anchor;
  std::string problem;  // the log can be checked without it
  attempt(problem, [&] {
    auto database = Database::read_only(history_path(state_dir));
    anchor = history_cursor(database);
  });
  return anchor;
}

}  // namespace antidrift
