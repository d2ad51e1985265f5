#pragma once

#include <memory>
#include <optional>

#include "agent-x11/judge/window.h"
#include "policyd/protocol/desktop.h"

namespace antidrift::agent {

// All that the agent needs of a window system.
class Desktop {
 public:
  enum class News { none, title, focus };  // `focus` stands for class and presence too

  virtual ~Desktop() = default;

  virtual WindowSource source() const = 0;
  // What it cannot see, in a sentence; empty if nothing.
  virtual std::string problem() const = 0;

  // Call pump() before each wait on fd(). It throws Fault::unavailable once the display has gone.
  virtual int fd() const = 0;
  virtual News pump() = 0;

  virtual std::optional<Window> focused() = 0;
  // Whether focus may only be passing through, on the way to another window.
  virtual bool switching() = 0;
  virtual Presence presence() const = 0;
  virtual void set_idle_limit(Duration limit) = 0;

  // A request, which the window manager may ignore.
  virtual void minimise(WindowId window) = 0;
  // False if the window has gone.
  virtual bool activate(WindowId window) = 0;
};

// These throw Fault::refused if the display is there but cannot tell which window has focus, and
// Fault::unavailable if it is not there.
std::unique_ptr<Desktop> open_x11();
std::unique_ptr<Desktop> open_wlroots();

// The session's own. Where focus cannot be followed, it is one that sees nothing and says why.
std::unique_ptr<Desktop> open_desktop();

}  // namespace antidrift::agent
