#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "policyd/core/commitment.h"
#include "policyd/core/override.h"
#include "policyd/core/snapshot.h"

namespace antidrift {

// One line of the event log, before it has its place in the chain. docs/events.md lists the types.
struct Event {
  using Detail =
      std::variant<std::string, int64_t, bool, std::vector<std::string>, Commitment, SessionRecord, PolicySnapshot>;
  using Details = std::vector<std::pair<std::string_view, Detail>>;

  std::string_view type;
  Details details;
  WallTime time;
  std::optional<std::string> commitment_id;
  RuntimeState runtime_state = RuntimeState::locked;
};

Event::Details details_of(const OverrideRequest& request);

}  // namespace antidrift
