#pragma once

namespace antidrift::agent {

// X ignores a change of focus that is dated before the last, and i3 dates its own by the last event that it saw. So
// whoever moves the keyboard behind the window manager's back then sets this on the root window, to send it one.
inline constexpr const char* clock_property = "_ANTIDRIFT_CLOCK";

}  // namespace antidrift::agent
