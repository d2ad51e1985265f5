#include "agent-x11/prompt/x11_focus.h"

#include <gdk/gdkx.h>

namespace antidrift::prompt {

bool is_x11(GdkDisplay* display) {
  return GDK_IS_X11_DISPLAY(display);
}

void take_focus(GdkWindow* window) {
  GdkDisplay* display = gdk_window_get_display(window);
  gdk_x11_display_error_trap_push(display);
  XSetInputFocus(gdk_x11_display_get_xdisplay(display), gdk_x11_window_get_xid(window), RevertToParent,
                 CurrentTime);
  gdk_x11_display_error_trap_pop_ignored(display);
}

}  // namespace antidrift::prompt
