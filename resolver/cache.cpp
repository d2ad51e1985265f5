#include "resolver/cache.h"

#include <algorithm>
#include <new>

namespace antidrift::resolver {
namespace {

constexpr uint32_t popular_hits = 3;

}  // namespace

// After it come its TTLs' offsets, its key and its message.
struct Cache::Entry {
  Deadline stored;
  Deadline unusable;    // even when stale
  uint64_t window_end;  // policyd may forget its addresses once this much has been reported
  uint32_t hits;
  uint16_t ttl;
  uint16_t ttl_count;
  uint16_t key_size;
  uint16_t wire_size;
  bool negative;
  bool stale;
  bool refreshing;

  uint16_t* ttl_offsets() { return reinterpret_cast<uint16_t*>(this + 1); }
  char* key() { return reinterpret_cast<char*>(ttl_offsets() + ttl_count); }
  char* wire() { return key() + key_size; }
};

Cache::Place Cache::locate(Question question) const {
  const uint64_t hash = std::hash<std::string_view>()(question.key());
  auto& slots = buckets_[hash % bucket_count].slots;
  Place place{slots.data(), static_cast<uint16_t>(hash / bucket_count % 4096)};
  for (Slot& slot : slots) {
    if (slot.position < place.slot->position) place.slot = &slot;
    if (slot.tag != place.tag || slot.position < oldest_) continue;
    auto* entry = std::launder(reinterpret_cast<Entry*>(&ring_[slot.position % ring_size]));
    if (std::string_view(entry->key(), entry->key_size) == question.key()) return {&slot, place.tag, entry};
  }
  return place;
}

std::optional<Cache::Hit> Cache::find(Question question, Deadline now, uint64_t reported) {
  Entry* entry = locate(question).entry;
  if (entry == nullptr) return std::nullopt;
  const Duration age = now - entry->stored;
  const Duration life = entry->ttl * 1s;
  if (age >= life || reported >= entry->window_end) return std::nullopt;
  const bool refresh = ++entry->hits >= popular_hits && !entry->refreshing && age >= life - life / 10;
  entry->refreshing |= refresh;
  return Hit{{{entry->wire(), entry->wire_size}, {entry->ttl_offsets(), entry->ttl_count}, entry->stale},
             static_cast<uint32_t>(age / 1s),
             refresh};
}

void Cache::store(Question question, const Answer& answer, Deadline now, std::optional<uint64_t> reported) {
  const auto [slot, tag, old] = locate(question);
  if (answer.ttl == 0) {
    if (old != nullptr) slot->position = 0;
    return;
  }
  const Entry head{.stored = now,
                   .unusable = answer.stale && old ? old->unusable : now + answer.ttl * 1s + longest_staleness,
                   .window_end = reported ? *reported + fact_window : UINT64_MAX,
                   .ttl = static_cast<uint16_t>(answer.ttl),
                   .ttl_count = static_cast<uint16_t>(answer.ttl_offsets.size()),
                   .key_size = static_cast<uint16_t>(question.key().size()),
                   .wire_size = static_cast<uint16_t>(answer.wire.size()),
                   .negative = answer.negative,
                   .stale = answer.stale};
  const size_t size = sizeof head + head.ttl_count * sizeof(uint16_t) + head.key_size + head.wire_size;
  if (const size_t left = ring_size - next_ % ring_size; left < size) next_ += left;
  *slot = {next_, tag};
  auto* entry = new (&ring_[next_ % ring_size]) Entry(head);
  std::ranges::copy(answer.ttl_offsets, entry->ttl_offsets());
  std::ranges::copy(question.key(), entry->key());
  std::ranges::copy(answer.wire, entry->wire());
  next_ += (size + alignof(Entry) - 1) / alignof(Entry) * alignof(Entry);
  oldest_ = std::max(oldest_, next_ - ring_size);
}

std::optional<Finding> Cache::find_stale(Question question, Deadline now) const {
  Entry* entry = locate(question).entry;
  // An old "no such name" would hide the outage behind a wrong reason.
  if (entry == nullptr || entry->negative || now >= entry->unusable) return std::nullopt;
  auto finding = read_answer(question, {entry->wire(), entry->wire_size});
  if (finding) finding->answer.make_stale(stale_ttl);
  return finding;
}

}  // namespace antidrift::resolver
