#pragma once

#include <gdk/gdk.h>

// Xlib's macros would leak into everything, so it stays behind these.
namespace antidrift::prompt {

bool is_x11(GdkDisplay* display);

// Directly, since the window manager does not know the window. While another client holds a grab, as an open menu
// does, it takes effect when that ends.
void take_focus(GdkWindow* window);

}  // namespace antidrift::prompt
