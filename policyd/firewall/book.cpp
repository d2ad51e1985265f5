#include "policyd/firewall/book.h"

#include <algorithm>

namespace antidrift {
namespace {

constexpr size_t max_targets_followed = 256;

}  // namespace

Book::News Book::add(const Fact& fact) {
  News news;
  std::vector<Entry>* entries = nullptr;
  for (const Address& address : fact.addresses) {
    if (!is_destination(address)) continue;
    if (entries == nullptr) entries = &names_[fact.name];
    auto entry = std::ranges::lower_bound(*entries, address, {}, &Entry::address);
    if (entry == entries->end() || entry->address != address) {
      entry = entries->insert(entry, {address, 0});
      news.address = true;
      ++size_;
    }
    entry->seen = ++clock_;
  }
  for (const DomainName& target : fact.aliases) {
    news.alias |= aliases_.add(fact.name, target);
    reversed_.add(target, fact.name);
  }
  return news;
}

void Book::trim(const AddressSet& in_use) {
  if (size_ <= kept_) return;
  std::vector<uint64_t> times;
  times.reserve(size_);
  for (const auto& [name, entries] : names_) {
    for (const Entry& entry : entries) times.push_back(entry.seen);
  }
  const auto oldest_kept = times.end() - static_cast<ptrdiff_t>(kept_);
  std::ranges::nth_element(times, oldest_kept);
  for (auto name = names_.begin(); name != names_.end();) {
    size_ -= std::erase_if(name->second, [&](const Entry& entry) {
      return entry.seen < *oldest_kept && !in_use.contains(entry.address);
    });
    name = name->second.empty() ? names_.erase(name) : std::next(name);
  }
  limit_ = size_ + kept_;
}

std::span<const Book::Entry> Book::entries_of(NameView name) const {
  const auto found = names_.find(name);
  return found == names_.end() ? std::span<const Entry>() : found->second;
}

std::vector<DomainName> Book::names_of(const Address& address) const {
  std::vector<std::pair<uint64_t, NameView>> found;
  for (const auto& [name, entries] : names_) {
    const auto entry = std::ranges::lower_bound(entries, address, {}, &Entry::address);
    if (entry != entries.end() && entry->address == address) found.emplace_back(entry->seen, name);
  }
  std::ranges::sort(found, std::greater());
  std::vector<DomainName> names;
  names.reserve(found.size());
  for (const auto& [seen, name] : found) names.emplace_back(name);
  return names;
}

void Book::for_each(const std::function<void(NameView, std::span<const Entry>)>& visit) const {
  for (const auto& [name, entries] : names_) visit(name, entries);
}

std::vector<NameView> Book::targets_of(NameView origin) const {
  std::vector<NameView> names{origin};
  for (size_t next = 0; next < names.size() && names.size() < max_targets_followed; ++next) {
    for (const NameView target : reversed_.origins_of(names[next])) {
      if (std::ranges::count(names, target) == 0) names.push_back(target);
    }
  }
  names.erase(names.begin());
  return names;
}

void Book::retell(const std::function<void(const Fact&)>& visit) const {
  aliases_.for_each([&](NameView origin, NameView target) {
    visit({.name = DomainName(origin), .aliases = {DomainName(target)}});
  });
  std::vector<std::pair<const DomainName*, const Entry*>> all;
  all.reserve(size_);
  for (const auto& [name, entries] : names_) {
    for (const Entry& entry : entries) all.emplace_back(&name, &entry);
  }
  std::ranges::sort(all, {}, [](const auto& each) { return each.second->seen; });
  Fact fact;
  for (const auto& [name, entry] : all) {
    fact.name = *name;
    fact.addresses = {entry->address};
    visit(fact);
  }
}

}  // namespace antidrift
