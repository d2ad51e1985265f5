#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "policyd/core/aliases.h"
#include "policyd/core/fact.h"

namespace antidrift {

using AddressSet = std::unordered_set<Address, AddressHash>;

// Which names have had which addresses. An entry is one name with one address; no TTL removes it.
class Book {
 public:
  struct Entry {
    Address address;
    uint64_t seen;  // counts up with each address reported
  };
  struct News {
    bool address = false;
    bool alias = false;
  };

  // Trimming keeps the `kept` entries that were reported last, and is due at twice as many. Each entry weighs at
  // least one, so the default keeps everything inside the window.
  explicit Book(size_t kept = fact_window) : kept_(kept), limit_(2 * kept) {}

  // Blockers answer with 0.0.0.0 or a loopback address; those are no place to connect to.
  static bool is_destination(const Address& address) { return !address.is_unspecified() && !address.is_loopback(); }

  News add(const Fact& fact);

  size_t size() const { return size_; }
  bool is_full() const { return size_ >= limit_; }
  void trim(const AddressSet& in_use);

  std::span<const Entry> entries_of(NameView name) const;
  std::vector<DomainName> names_of(const Address& address) const;  // newest first
  void for_each(const std::function<void(NameView, std::span<const Entry>)>& visit) const;

  const Aliases& aliases() const { return aliases_; }
  std::vector<NameView> targets_of(NameView origin) const;  // through any number of aliases

  // Facts that make an empty book equal to this one.
  void retell(const std::function<void(const Fact&)>& visit) const;

 private:
  std::unordered_map<DomainName, std::vector<Entry>, NameHash, NameEqual> names_;  // entries by address
  Aliases aliases_;
  Aliases reversed_;  // so that origins_of() gives a name's targets
  size_t kept_;
  size_t limit_;
  size_t size_ = 0;
  uint64_t clock_ = 0;
};

}  // namespace antidrift
