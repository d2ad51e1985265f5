#include "resolver/cache.h"

namespace antidrift::resolver {
namespace {

constexpr uint32_t popular_hits = 3;

}  // namespace

size_t Cache::Entry::size() const {
  constexpr size_t nodes_and_headers = 128;
  return sizeof *this + nodes_and_headers + key.size() + answer.wire.capacity() + 2 * answer.ttl_offsets.capacity();
}

Cache::Hit Cache::find(Question question, Deadline now, uint64_t reported) {
  const auto found = by_key_.find(question.key());
  if (found == by_key_.end()) return {};
  Entry& entry = *found->second;
  const Duration age = now - entry.stored;
  const Duration life = entry.answer.ttl * 1s;
  if (age >= life || reported >= entry.window_end) return {};
  entries_.splice(entries_.end(), entries_, found->second);
  const bool refresh = ++entry.hits >= popular_hits && !entry.refreshing && age >= life - life / 10;
  entry.refreshing |= refresh;
  return {&entry.answer, static_cast<uint32_t>(age / 1s), refresh};
}

void Cache::store(Question question, Answer answer, Deadline now, std::optional<uint64_t> reported) {
  Deadline unusable = now + answer.ttl * 1s + longest_staleness;
  if (const auto old = by_key_.find(question.key()); old != by_key_.end()) {
    if (answer.stale) unusable = old->second->unusable;
    erase(old->second);
  }
  if (answer.ttl == 0) return;
  const uint64_t window_end = reported ? *reported + fact_window : UINT64_MAX;
  entries_.push_back({std::string(question.key()), std::move(answer), now, unusable, window_end});
  by_key_.emplace(entries_.back().key, std::prev(entries_.end()));
  bytes_ += entries_.back().size();
  while (bytes_ > max_bytes) erase(entries_.begin());
}

std::optional<Finding> Cache::find_stale(Question question, Deadline now) const {
  const auto found = by_key_.find(question.key());
  if (found == by_key_.end()) return std::nullopt;
  const Entry& entry = *found->second;
  // An old "no such name" would hide the outage behind a wrong reason.
  if (entry.answer.negative || now >= entry.unusable) return std::nullopt;
  auto finding = read_answer(question, entry.answer.wire);
  if (finding) finding->answer.make_stale(stale_ttl);
  return finding;
}

void Cache::clear() {
  by_key_ = {};
  entries_.clear();
  bytes_ = 0;
}

void Cache::erase(std::list<Entry>::iterator entry) {
  bytes_ -= entry->size();
  by_key_.erase(entry->key);
  entries_.erase(entry);
}

}  // namespace antidrift::resolver
