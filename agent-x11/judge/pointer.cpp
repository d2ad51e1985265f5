#include "agent-x11/judge/pointer.h"

namespace antidrift::agent {

bool Pointer::is_moving(Place place, Deadline now) {
  // It may have come to rest at any time since an old sighting, so that earns only a second look.
  constexpr Duration second_look = 10ms;
  const bool recent = now - std::exchange(seen_at_, now) < time_to_settle;
  if (std::exchange(place_, place) != place) moving_until_ = now + (recent ? time_to_settle : second_look);
  return now < moving_until_;
}

}  // namespace antidrift::agent
