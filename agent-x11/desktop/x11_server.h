#pragma once

#include <xcb/sync.h>

#include "agent-x11/desktop/x11_connection.h"

// What an X server's extensions say about it.
namespace antidrift::agent {

bool is_xwayland(const XConnection& x);

// Its count of milliseconds since the last key or move of the mouse, or XCB_NONE.
xcb_sync_counter_t idle_counter(const XConnection& x);

}  // namespace antidrift::agent
