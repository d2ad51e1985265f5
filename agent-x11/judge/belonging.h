#pragma once

#include "agent-x11/judge/judge.h"

// Whether a window or a tab is part of what the person chose.
namespace antidrift::agent {

bool is_page(const Window& window);
bool belongs(const Window& window, const PolicySnapshot& snapshot, Deadline now);
bool belongs(const Tab& tab, const PolicySnapshot& snapshot, Deadline now);

}  // namespace antidrift::agent
