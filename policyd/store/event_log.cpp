#include "policyd/store/event_log.h"

#include <unistd.h>

#include <system_error>

#include "policyd/json/state_fields.h"
#include "policyd/system/file.h"

namespace antidrift {

void fields(auto& f, SavedState& saved) {
  f.required("state", saved.state);
  f.required("at", saved.at);
  f.required("boot_id", saved.boot_id);
}

namespace {

// Quotes inside JSON strings are escaped, so nothing that a person typed can look like this.
constexpr std::string_view saved_marker = R"(,"saved":{"state":)";

std::string encode_event(const Event& event, const SavedState* saved) {
  json::Writer out;
  json::FieldWriter member{out};
  out.begin_object();
  member("schema_version", event_schema_version);
  member("timestamp", event.time);
  member("event_type", event.type);
  out.key("commitment_id");
  json::write(out, event.commitment_id);
  member("runtime_state", event.runtime_state);
  out.key("payload");
  out.begin_object();
  for (const auto& detail : event.details)
    std::visit([&](const auto& value) { member(detail.first, value); }, detail.second);
  out.end_object();
  if (saved != nullptr) member("saved", *saved);
  out.end_object();
  return out.text();
}

}  // namespace

EventLog::EventLog(const std::string& state_dir, const chain::Head& anchor) : files_(state_dir) {
  make_folder(files_.folder(), 0700);
  restore();
  if (!recovery_.refusal.empty()) return;
  auto paths = files_.paths();
  // A crash can leave a new file without its checkpoint.
  for (; !paths.empty(); paths.pop_back()) {
    recovery_.torn += file_.emplace(paths.back()).torn();
    if (file_->size() > 0) break;
    ::unlink(paths.back().c_str());
  }
  if (paths.empty()) file_.emplace(files_.path_for(anchor.sequence + 1));
  if (head().sequence < anchor.sequence) {
    recovery_.damaged = true;
    file_->continue_from(anchor);
  }
  if (recovery_.saved) saved_ = *recovery_.saved;
}

void EventLog::restore() {
  const auto paths = files_.paths();
  std::string latest;
  for (auto path = paths.rbegin(); path != paths.rend() && latest.empty(); ++path) {
    bool damaged = false;
    chain::read_lines(*path, [&](std::string_view line) {
      const auto record = chain::Record::read(line);
      if (!record || line.find(saved_marker) == std::string_view::npos) return true;
      damaged = !record->is_intact();
      if (!damaged) latest = line;
      return true;
    });
    recovery_.damaged |= damaged;
  }
  if (latest.empty()) return;
  const json::Document record(latest);
  if (const auto version = record["schema_version"].as_integer(); version > event_schema_version) {
    recovery_.refusal = newer_format(files_.folder(), version, event_schema_version).what();
    return;
  }
  recovery_.saved = json::from_value<SavedState>(record["saved"]);
}

std::string EventLog::commit(std::span<const Event> events, const SavedState& saved) {
  std::vector<std::string> objects;
  for (const auto& event : events)
    objects.push_back(encode_event(event, &event == &events.back() ? &saved : nullptr));
  std::string lines = write(objects, saved.at.wall);
  saved_ = saved;
  return lines;
}

std::string EventLog::note(const Event& event) {
  return write({encode_event(event, nullptr)}, event.time);
}

std::string EventLog::write(const std::vector<std::string>& objects, WallTime time) {
  if (!file_) throw std::system_error(std::make_error_code(std::errc::operation_not_supported), recovery_.refusal);
  // A file that was deleted or replaced would swallow whatever is written to it.
  if (closed_ || file_->size() >= file_limit_ || !file_->is_undisturbed()) {
    make_folder(files_.folder(), 0700);
    file_ = chain::File(files_.path_for(head().sequence + 1), head());
    closed_ = false;
    ++files_opened_;
  }
  if (file_->size() > 0) return file_->append(objects);
  std::vector<std::string> opening{encode_event({"checkpoint", {}, time, {}, saved_.state.effective()}, &saved_)};
  opening.insert(opening.end(), objects.begin(), objects.end());
  return file_->append(opening);
}

}  // namespace antidrift
