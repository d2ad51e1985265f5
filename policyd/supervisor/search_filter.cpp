#include "policyd/supervisor/search_filter.h"

#include <algorithm>
#include <unordered_set>

namespace antidrift {
namespace {

NameView name_of_row(const QueryCount& count) {
  return std::get<DomainName>(count.target);
}

// Of the labels in front of `suffix`.
size_t hash_of_stem(NameView name, NameView suffix = {}) {
  return std::hash<std::string_view>()(name.wire().substr(0, name.wire().size() - suffix.wire().size()));
}

}  // namespace

void SearchFilter::remove_repeats(std::vector<QueryCount>& counts, std::span<const DomainName> search) {
  if (search.empty()) return;
  std::unordered_set<size_t> asked;
  for (const auto& count : counts) asked.insert(hash_of_stem(name_of_row(count)));
  std::erase_if(counts, [&](const QueryCount& count) {
    const NameView name = name_of_row(count);
    return std::ranges::any_of(search, [&](NameView suffix) {
      if (!name.is_within(suffix) || name.labels() < suffix.labels() + 2) return false;
      const size_t stem = hash_of_stem(name, suffix);
      return asked.contains(stem) || recent_[stem % recent_.size()] == stem;
    });
  });
  for (const size_t hash : asked) recent_[hash % recent_.size()] = hash;
}

}  // namespace antidrift
