#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "agent-x11/judge/window.h"
#include "policyd/system/descriptor.h"

namespace antidrift::agent {

// What ActivityWatch holds about this moment.
struct Activity {
  struct Tab {
    std::string browser;  // the bucket's id, which names it
    std::string site;
    std::string title;
  };

  bool answered = false;  // a server is there
  std::string error;      // what is missing, stopped or corrupt
  std::optional<Window> window;
  bool away = false;
  std::vector<Tab> tabs;  // of each browser that has a site open

  // Nothing unless `window` is a browser's, and shows that tab.
  std::optional<std::string> site_in(const Window& browser_window) const;
};

// Reads ActivityWatch on another thread, so that a slow server never delays an interruption.
class ActivityWatch {
 public:
  ActivityWatch();

  // Does nothing while a reading is on its way. fd() is readable once that can be taken.
  void ask();
  int fd() const { return ready_.get(); }
  std::optional<Activity> take();

 private:
  uint16_t port_ = 5600;
  std::string key_;
  Descriptor ready_;
  std::future<Activity> reading_;
};

}  // namespace antidrift::agent
