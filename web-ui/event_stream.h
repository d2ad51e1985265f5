#pragma once

#include "web-ui/http.h"

namespace antidrift::web {

// Passes policyd's notifications on as server-sent events, until either side leaves. If policyd does, the last
// event is `gone`, and the browser asks again by itself.
void stream_events(HttpConnection& connection, const std::string& policyd_socket);

}  // namespace antidrift::web
