#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "nft/ruleset.h"
#include "policyd/core/override.h"

// The names in the table that more than one file needs.
namespace antidrift::layout {

inline constexpr const char* table = "antidrift";

// Sets of timers.
inline constexpr const char* gates = "gates";  // by Grant::id
inline constexpr const char* hold = "hold";
inline constexpr const char* glass = "glass";
inline constexpr uint32_t hold_ends = 1;
inline constexpr uint32_t glass_opens = 1;
inline constexpr uint32_t glass_closes = 2;

inline constexpr const char* guest_links = "guest_links";

// Sets of addresses, one of each for each family.
inline constexpr std::string_view local = "local";
inline constexpr std::string_view guests = "guests";
inline constexpr std::string_view blocked_names = "blocked_names";

// Chains.
inline constexpr const char* outgoing = "outgoing";
inline constexpr const char* incoming = "incoming";
inline constexpr const char* pass = "pass";
inline constexpr const char* notes = "notes";

// The priority of the redirect.
inline constexpr int before_other_nat = -101;

// The conntrack mark of a flow that was made to this machine, or by an unfiltered user. WireGuard's, Tailscale's
// and Kubernetes' marks do not use this bit.
inline constexpr uint32_t passed_bit = 0x1000'0000;

inline constexpr std::array families{nft::Family::v4, nft::Family::v6};

std::string set_name(std::string_view stem, nft::Family family);
std::string grant_stem(uint32_t grant_id);

nft::Set glass_timers(const std::optional<Opening>& opening, Deadline now);
std::optional<Opening> glass_in(const nft::Ruleset& held, Deadline now);

}  // namespace antidrift::layout
