#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace antidrift {

enum class Fault { invalid, refused, malformed, stale, unknown_version, unauthorised, failed, unavailable };
constexpr auto enum_names(Fault /*tag*/) {
  return std::to_array<std::string_view>(
      {"invalid", "refused", "malformed", "stale", "unknown_version", "unauthorised", "failed", "unavailable"});
}

// Something that was asked for and not done. The message is for the person: the cause, then what to do.
class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

template <class... Args>
[[noreturn]] void fail(Fault fault, fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fault, fmt::format(message, std::forward<Args>(args)...));
}

// The input cannot be understood.
template <class... Args>
[[noreturn]] void invalid(fmt::format_string<Args...> message, Args&&... args) {
  fail(Fault::invalid, message, std::forward<Args>(args)...);
}

// The input is understood, and the state or a limit forbids it.
template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  fail(Fault::refused, message, std::forward<Args>(args)...);
}

inline Error newer_format(std::string_view path, int64_t found, int64_t known) {
  return {Fault::unknown_version,
          fmt::format(
              "{} has format {}, and this release reads up to {}. It is untouched; install the newer release again",
              path, found, known)};
}

}  // namespace antidrift
