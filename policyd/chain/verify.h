#pragma once

#include <optional>
#include <span>
#include <string>

#include "policyd/chain/record.h"

namespace antidrift::chain {

// The first place where a chain is not as it was written.
struct Damage {
  enum class Kind { edited, missing, reordered };

  Kind kind = Kind::edited;
  uint64_t sequence = 0;
  std::string path;
  size_t line = 0;

  std::string_view kind_name() const;
  std::string message() const;
};

struct Verification {
  uint64_t records = 0;  // that are sound, before any damage
  Head head;
  std::optional<Damage> damage;
};

// Checks the files, oldest first, as one chain that begins at `first_sequence`. A cut tail leaves a sound chain,
// so it shows only against an `anchor`: a head that was kept elsewhere.
Verification verify(std::span<const std::string> paths, uint64_t first_sequence = 1, const Head& anchor = {});

}  // namespace antidrift::chain
