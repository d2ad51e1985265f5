#pragma once

#include <functional>

#include "policyd/protocol/client.h"
#include "policyd/protocol/network.h"

namespace antidrift::doctor {

enum class Result { ok, skipped, warning, failed };
constexpr auto enum_names(Result /*tag*/) {
  return std::to_array<std::string_view>({"ok", "skipped", "warning", "failed"});
}

struct Finding {
  std::string check;
  Result result = Result::ok;
  std::string detail;
  std::optional<std::string> fix;

  friend void fields(auto& f, Finding& finding) {
    f("check", finding.check);
    f("result", finding.result);
    f("detail", finding.detail);
    f("fix", finding.fix);
  }
};

// Tries each link from policyd to the browser, and tells of each as soon as it is known.
void examine(const std::string& socket_path, const std::function<void(const Finding&)>& tell);

// Has policyd fetch its check page, and waits for the result.
PortalCheck look_for_portal(Client& daemon);

}  // namespace antidrift::doctor
