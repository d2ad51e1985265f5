#pragma once

#include "agent-x11/judge/apps.h"
#include "agent-x11/judge/question.h"
#include "agent-x11/judge/window.h"
#include "policyd/protocol/status.h"

namespace antidrift::agent {

// Why the prompt is up.
struct Matter {
  enum class Kind {
    drift,     // an app or a site outside the commitment
    returned,  // from a break that was not a pause
    ending,    // the person asked for more time
    idle,      // no commitment runs
  };

  Kind kind = Kind::drift;
  std::optional<WindowId> window;
  std::optional<App> app;
  std::string site;  // if it is the tab that is outside
};

Question question_for(const Matter& matter, const Status& status);

}  // namespace antidrift::agent
