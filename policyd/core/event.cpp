#include "policyd/core/event.h"

#include "policyd/core/enum_text.h"

namespace antidrift {

Event::Details details_of(const OverrideRequest& request) {
  Event::Details details{{"id", request.id},
                         {"requested_action", std::string(name_of(request.requested_action))},
                         {"reason", request.reason},
                         {"requester_user", request.requester_user},
                         {"requested_at", format_timestamp(request.requested_at)},
                         {"earliest_allowed_at", format_timestamp(request.earliest_allowed_at)},
                         {"length_ms", (request.opening.until - request.opening.from).count()},
                         {"result", std::string(name_of(request.result))}};
  if (!request.subject.empty()) details.emplace_back("subject", request.subject);
  if (request.completed_at) details.emplace_back("completed_at", format_timestamp(*request.completed_at));
  return details;
}

}  // namespace antidrift
