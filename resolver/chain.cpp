#include "resolver/chain.h"

#include <algorithm>
#include <memory>

#include "policyd/channel/facts.h"
#include "policyd/core/text.h"

// Without this, ldns defines `bool` as a macro.
#define HAVE_STDBOOL_H 1
#include <ldns/ldns.h>

namespace antidrift::resolver {
namespace {

constexpr uint16_t ipv4_hint = 4;
constexpr uint16_t ipv6_hint = 6;

// Decompresses the name at `at`, and moves past it.
std::optional<DomainName> read_name(std::string_view message, size_t& at) {
  ldns_rdf* parsed = nullptr;
  const auto* bytes = reinterpret_cast<const uint8_t*>(message.data());
  if (ldns_wire2dname(&parsed, bytes, message.size(), &at) != LDNS_STATUS_OK) return std::nullopt;
  const std::unique_ptr<ldns_rdf, decltype(&ldns_rdf_deep_free)> owner(parsed, ldns_rdf_deep_free);
  const std::span wire(reinterpret_cast<char*>(ldns_rdf_data(parsed)), ldns_rdf_size(parsed));
  for (char& c : wire) c = ascii_lower(c);
  const auto name = NameView::checked({wire.data(), wire.size()});
  return name ? std::optional(DomainName(*name)) : std::nullopt;
}

// An ad blocker answers with the unspecified address, or with loopback. Neither is anything to open.
bool add_addresses(std::vector<Address>& addresses, std::string_view bytes, size_t size) {
  for (; bytes.size() >= size; bytes.remove_prefix(size)) {
    const Address address({reinterpret_cast<const uint8_t*>(bytes.data()), size});
    if (!address.is_unspecified() && !address.is_loopback()) addresses.push_back(address);
  }
  return bytes.empty();
}

}  // namespace

bool Chain::add(const RecordFrame& record) {
  const bool address = record.type == Type::a || record.type == Type::aaaa;
  const bool service = record.type == Type::svcb || record.type == Type::https;
  if (record.record_class != class_internet || (!address && !service && record.type != Type::cname)) return true;
  size_t at = record.start;
  auto owner = read_name(message_, at);
  if (!owner) return false;
  Step& step = steps_.emplace_back(Step{std::move(*owner), record.type == Type::cname});
  if (address) {
    const size_t size = record.type == Type::a ? 4 : 16;
    return record.data.size() == size && add_addresses(step.addresses, record.data, size);
  }

  at = record.end - record.data.size() + (service ? sizeof(uint16_t) : 0);  // past a service's priority
  step.target = read_name(message_, at);
  if (!step.target || at > record.end) return false;
  if (!service) return at == record.end;
  bool whole = true;
  return for_each_parameter(message_.substr(at, record.end - at),
                            [&](uint16_t key, std::string_view value) {
                              if (key != ipv4_hint && key != ipv6_hint) return;
                              whole &= add_addresses(step.addresses, value, key == ipv4_hint ? 4 : 16);
                            }) &&
         whole;
}

std::optional<Fact> Chain::follow(NameView name) const {
  Fact fact{DomainName(name)};
  for (;;) {
    const auto next =
        std::ranges::find_if(steps_, [&](const Step& s) { return s.cname && s.owner.view() == name; });
    if (next == steps_.end()) break;
    if (fact.aliases.size() == max_cnames) return std::nullopt;
    name = *next->target;
    fact.aliases.push_back(*next->target);
  }
  for (const Step& step : steps_) {
    if (step.owner.view() != name) continue;
    fact.addresses.insert(fact.addresses.end(), step.addresses.begin(), step.addresses.end());
    // A service's target of `.` is its owner.
    if (step.target && !step.target->view().is_root() && std::ranges::count(fact.aliases, *step.target) == 0) {
      if (fact.aliases.size() == channel::max_fact_aliases) return std::nullopt;
      fact.aliases.push_back(*step.target);
    }
  }
  if (fact.addresses.size() > channel::max_fact_addresses) return std::nullopt;
  return fact;
}

}  // namespace antidrift::resolver
