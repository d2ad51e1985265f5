#pragma once

#include <set>

#include "policyd/protocol/status.h"

namespace antidrift::agent {

// A desktop notification, with at most one button.
struct Notice {
  enum class Button { none, extend, renew, resume, open_page };

  std::string summary;
  std::string body;
  Button button = Button::none;
  std::string label;
  std::optional<Expansion> expansion;  // to renew
  bool urgent = false;                 // shown over a full-screen call, too
};

inline constexpr Duration renewal = 10min;

// Warns of each end before it comes, once.
class Reminders {
 public:
  std::vector<Notice> due(const Status& status, Deadline now);
  std::optional<Deadline> next() const { return next_; }

 private:
  bool is_due(std::string_view what, Deadline end, Duration ahead, Deadline now);

  // Each warning that is still to be given: what ends, when, and how long before.
  using Warning = std::tuple<std::string_view, Deadline, Duration>;
  std::set<Warning> pending_;
  std::set<Warning> still_pending_;
  std::optional<Deadline> next_;
};

}  // namespace antidrift::agent
