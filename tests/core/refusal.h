#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>

namespace antidrift {

// The message of what `action` throws.
inline std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "(it was not refused)";
}

}  // namespace antidrift

#define EXPECT_REFUSED(statement, part) \
  EXPECT_THAT(::antidrift::refusal_of([&] { statement; }), ::testing::HasSubstr(part))
