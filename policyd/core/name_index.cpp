#include "policyd/core/name_index.h"

#include <cstring>
#include <span>

#include "policyd/core/error.h"

// The block is the number of slots, the slots, then the entries: two bytes of flags, a length, a name.
// A slot holds its entry's offset and, in the top bits, some of the hash, so that a miss seldom reads an entry.
namespace antidrift {
namespace {

constexpr uint32_t offset_mask = (1U << 27) - 1;
constexpr size_t entry_header = 3;

uint32_t tag_of(size_t hash) {
  return static_cast<uint32_t>(uint64_t{hash} >> 32) & ~offset_mask;
}

NameView entry_name(const char* entry) {
  return NameView({entry + entry_header, static_cast<uint8_t>(entry[2])});
}

uint16_t entry_flags(const char* entry) {
  uint16_t flags = 0;
  std::memcpy(&flags, entry, sizeof flags);
  return flags;
}

// The slot that holds the name, or the empty one where it belongs.
size_t probe(std::span<const uint32_t> slots, const char* entries, NameView name, size_t hash) {
  for (size_t at = hash;; ++at) {
    at &= slots.size() - 1;
    const uint32_t slot = slots[at];
    if (slot == 0) return at;
    if ((slot & ~offset_mask) == tag_of(hash) && entry_name(entries + (slot & offset_mask)) == name) return at;
  }
}

void visit_entries(std::string_view entries, const auto& visit) {
  for (size_t offset = 1; offset < entries.size();) {
    const NameView name = entry_name(&entries[offset]);
    visit(name, offset);
    offset += entry_header + name.wire().size();
  }
}

}  // namespace

void NameIndex::Builder::add(NameView name, uint16_t flags) {
  const size_t hash = NameHash()(name);
  uint32_t& slot = slots_[probe(slots_, entries_.data(), name, hash)];
  if (slot == 0) {
    if (entries_.size() > offset_mask) invalid("the lists hold over 128 MB of names; use shorter ones");
    slot = tag_of(hash) | static_cast<uint32_t>(entries_.size());
    entries_.append({0, 0, static_cast<char>(name.wire().size())}).append(name.wire());
    ++count_;
  }
  char* entry = &entries_[slot & offset_mask];
  flags |= entry_flags(entry);
  std::memcpy(entry, &flags, sizeof flags);
  if (count_ * 2 > slots_.size()) grow();
}

void NameIndex::Builder::grow() {
  slots_.assign(slots_.size() * 2, 0);
  visit_entries(entries_, [&](NameView name, size_t offset) {
    const size_t hash = NameHash()(name);
    slots_[probe(slots_, entries_.data(), name, hash)] = tag_of(hash) | static_cast<uint32_t>(offset);
  });
}

NameIndex NameIndex::Builder::build() && {
  auto block = std::make_shared<std::vector<uint32_t>>(1 + slots_.size() + entries_.size() / 4 + 1);
  block->front() = static_cast<uint32_t>(slots_.size());
  std::memcpy(&(*block)[1], slots_.data(), slots_.size() * 4);
  std::memcpy(&(*block)[1 + slots_.size()], entries_.data(), entries_.size());
  return {{reinterpret_cast<const char*>(block->data()), (1 + slots_.size()) * 4 + entries_.size()}, block};
}

NameIndex::NameIndex(std::string_view bytes, std::shared_ptr<const void> owner)
    : bytes_(bytes),
      owner_(std::move(owner)),
      slots_(reinterpret_cast<const uint32_t*>(bytes.data()) + 1),
      slot_count_(slots_[-1]),
      entries_(reinterpret_cast<const char*>(slots_ + slot_count_)) {}

uint16_t NameIndex::find(NameView name) const {
  const uint32_t slot = slots_[probe({slots_, slot_count_}, entries_, name, NameHash()(name))];
  return slot == 0 ? 0 : entry_flags(entries_ + (slot & offset_mask));
}

void NameIndex::for_each(const std::function<void(NameView, uint16_t)>& visit) const {
  visit_entries({entries_, bytes_.data() + bytes_.size()},
                [&](NameView name, size_t offset) { visit(name, entry_flags(entries_ + offset)); });
}

}  // namespace antidrift
