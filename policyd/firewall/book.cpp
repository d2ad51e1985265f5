#include "policyd/firewall/book.h"

#include <algorithm>

namespace antidrift {
namespace {

constexpr size_t max_targets_followed = 256;
constexpr size_t buckets_sifted_at_once = 1024;
constexpr size_t entries_sampled = 2000;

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
    news.alias |= aliases_->add(fact.name, target);
    reversed_->add(target, fact.name);
  }
  return news;
}

// A bucket's place owes nothing to its age, so the first few stand for all.
uint64_t Book::oldest_to_keep() const {
  if (size_ <= kept_) return 0;
  std::vector<uint64_t> times;
  for (size_t bucket = 0; bucket < names_.bucket_count() && times.size() < entries_sampled; ++bucket) {
    std::for_each(names_.begin(bucket), names_.end(bucket), [&](const auto& name) {
      for (const Entry& entry : name.second) times.push_back(entry.seen);
    });
  }
  const auto oldest = times.begin() + static_cast<ptrdiff_t>(times.size() * (size_ - kept_) / size_);
  std::ranges::nth_element(times, oldest);
  return std::min(*oldest, clock_ - kept_ + 1);
}

bool Book::sift(Cursor& cursor, const std::function<bool(const DomainName&, const Entry&)>& keep) {
  if (cursor.buckets != names_.bucket_count()) cursor = {0, names_.bucket_count()};  // growing reorders them
  const size_t end = std::min(cursor.buckets, cursor.bucket + buckets_sifted_at_once);
  std::vector<DomainName> emptied;
  for (; cursor.bucket < end; ++cursor.bucket) {
    std::for_each(names_.begin(cursor.bucket), names_.end(cursor.bucket), [&](auto& name) {
      size_ -= std::erase_if(name.second, [&](const Entry& entry) { return !keep(name.first, entry); });
      if (name.second.empty()) emptied.push_back(name.first);
    });
  }
  for (const DomainName& name : emptied) names_.erase(name);
  if (end < cursor.buckets) return true;
  cursor = {};
  return false;
}

std::vector<DomainName> Book::forget_since(uint64_t mark) {
  Copy forgotten;
  const auto keep = [&](const DomainName& name, const Entry& entry) {
    if (entry.seen > mark) forgotten.pairs.emplace_back(entry, name);
    return entry.seen <= mark;
  };
  for (Cursor cursor; sift(cursor, keep);) {
  }
  std::vector<DomainName> names;
  std::unordered_set<DomainName, NameHash, NameEqual> listed;
  forgotten.retell([&](const Fact& fact) {
    if (listed.insert(fact.name).second) names.push_back(fact.name);
  });
  std::ranges::reverse(names);

  const std::vector<Fact> aliases = aliases_as_facts();
  aliases_ = std::make_unique<Aliases>();
  reversed_ = std::make_unique<Aliases>();
  for (const Fact& alias : aliases) {
    if (!listed.contains(alias.name)) add(alias);
  }
  return names;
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
    for (const NameView target : reversed_->origins_of(names[next])) {
      if (std::ranges::count(names, target) == 0) names.push_back(target);
    }
  }
  names.erase(names.begin());
  return names;
}

std::vector<Fact> Book::aliases_as_facts() const {
  std::vector<Fact> facts;
  aliases_->for_each([&](NameView origin, NameView target) {
    facts.push_back({.name = DomainName(origin), .aliases = {DomainName(target)}});
  });
  return facts;
}

Book::Copy Book::copy() const {
  Copy copy{aliases_as_facts()};
  for (const auto& [name, entries] : names_) {
    for (const Entry& entry : entries) copy.pairs.emplace_back(entry, name);
  }
  return copy;
}

void Book::Copy::retell(const std::function<void(const Fact&)>& visit) {
  for (const Fact& alias : aliases) visit(alias);
  std::ranges::sort(pairs, {}, [](const auto& pair) { return pair.first.seen; });
  Fact fact;
  for (const auto& [entry, name] : pairs) {
    fact.name = name;
    fact.addresses = {entry.address};
    visit(fact);
  }
}

}  // namespace antidrift
