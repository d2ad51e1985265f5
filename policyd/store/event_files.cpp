#include "policyd/store/event_files.h"

#include <sys/stat.h>

#include <charconv>
#include <deque>
#include <map>

#include "policyd/chain/file.h"
#include "policyd/chain/verify.h"
#include "policyd/system/file.h"

namespace antidrift {
namespace {

uint64_t first_sequence_of(std::string_view path) {
  const auto name = path.substr(path.rfind('/') + 1);
  uint64_t sequence = 0;
  std::from_chars(name.data(), name.data() + name.size(), sequence);
  return sequence;
}

}  // namespace

std::string EventFiles::path_for(uint64_t first_sequence) const {
  return fmt::format("{}/{:012}.jsonl", folder_, first_sequence);
}

std::vector<std::string> EventFiles::paths() const {
  std::vector<std::string> paths;
  for (const auto& name : list_folder(folder_)) {
    std::string path = fmt::format("{}/{}", folder_, name);
    if (first_sequence_of(name) > 0 && path == path_for(first_sequence_of(name))) paths.push_back(std::move(path));
  }
  return paths;
}

void EventFiles::read_after(uint64_t sequence, const std::function<void(const chain::Record&)>& visit) const {
  const auto files = paths();
  for (size_t i = 0; i < files.size(); ++i) {
    if (i + 1 < files.size() && first_sequence_of(files[i + 1]) <= sequence + 1) continue;
    chain::read_lines(files[i], [&](std::string_view line) {
      const auto record = chain::Record::read(line);
      if (record && record->sequence > sequence && record->is_intact()) visit(*record);
      return true;
    });
  }
}

LogRecords EventFiles::latest(uint32_t count) const {
  if (count < 1 || count > LogParams::max_limit) invalid("a limit is from 1 to {}", LogParams::max_limit);
  std::deque<json::Raw> records;
  const auto files = paths();
  for (auto path = files.rbegin(); path != files.rend() && records.size() < count; ++path) {
    std::deque<json::Raw> tail;
    chain::read_lines(*path, [&](std::string_view line) {
      if (const auto record = chain::Record::read(line); record && record->is_intact())
        tail.push_back({std::string(line)});
      if (tail.size() + records.size() > count) tail.pop_front();
      return true;
    });
    records.insert(records.begin(), std::move_iterator(tail.begin()), std::move_iterator(tail.end()));
  }
  return {{std::move_iterator(records.begin()), std::move_iterator(records.end())}};
}

std::vector<EventFiles::Extent> EventFiles::extents() const {
  std::vector<Extent> extents;
  for (const auto& path : paths()) {
    struct stat file {};
    ::stat(path.c_str(), &file);
    Extent& extent =
        extents.emplace_back(Extent{path, first_sequence_of(path), WallTime(std::chrono::seconds(file.st_mtime)),
                                    static_cast<size_t>(file.st_size)});
    chain::read_lines(path, [&](std::string_view line) {
      const auto record = chain::Record::read(line);
      if (record && record->is_intact())
        extent.begun = parse_timestamp(json::Document(line)["timestamp"].as_string());
      return false;
    });
  }
  return extents;
}

// Where the newest retirement says that the log begins. Quotes in what people type are escaped, so cannot match.
uint64_t EventFiles::first_kept() const {
  uint64_t first = 1;
  const auto files = paths();
  for (auto path = files.rbegin(); path != files.rend() && first == 1; ++path) {
    chain::read_lines(*path, [&](std::string_view line) {
      const auto record = chain::Record::read(line);
      if (line.substr(0, 160).find(R"("event_type":"log_retired")") != std::string_view::npos && record &&
          record->is_intact())
        first = static_cast<uint64_t>(json::Document(line)["payload"]["first_kept"].as_integer());
      return true;
    });
  }
  return first;
}

std::optional<uint64_t> EventFiles::first_disputed(std::span<const chain::Head> witnessed) const {
  if (witnessed.empty()) return std::nullopt;
  std::multimap<uint64_t, std::string_view> hashes;
  for (const auto& head : witnessed) hashes.emplace(head.sequence, head.hash);
  std::optional<uint64_t> disputed;
  for (const auto& path : paths()) {
    chain::read_lines(path, [&](std::string_view line) {
      const auto record = chain::Record::read(line);
      if (!record) return true;
      const auto [first, last] = hashes.equal_range(record->sequence);
      if (std::any_of(first, last, [&](const auto& seen) { return seen.second != record->hash; }))
        disputed = record->sequence;
      return !disputed;
    });
    if (disputed) break;
  }
  return disputed;
}

LogVerdict EventFiles::verify(const chain::Head& anchor, std::span<const chain::Head> witnessed) const {
  const auto files = paths();
  if (files.empty())
    return {.ok = false, .damage = "missing", .sequence = 1, .message = "there is no log in " + folder_};
  // A crash may have come between the record of a retirement and the removal of its files.
  const uint64_t oldest = first_sequence_of(files.front());
  const uint64_t first = oldest == 1 ? 1 : std::min(oldest, first_kept());
  const bool witness_is_ahead = !witnessed.empty() && witnessed.front().sequence > anchor.sequence;
  const auto [records, head, damage] = chain::verify(files, first, witness_is_ahead ? witnessed.front() : anchor);
  if (damage)
    return {false, records, head.hash, std::string(damage->kind_name()), damage->sequence, damage->message()};
  if (const auto disputed = first_disputed(witnessed)) {
    return {false,
            records,
            head.hash,
            "edited",
            disputed,
            fmt::format("the log was rewritten at or before record {}: the journal has another hash for it",
                        *disputed)};
  }
  return {.records = records,
          .head = head.hash,
          .message = fmt::format("all {} records are as they were written{}", records,
                                 first == 1 ? "" : fmt::format("; those before {} were retired", first))};
}

}  // namespace antidrift
