#pragma once

#include <gmock/gmock.h>

#include <chrono>

#include "tests/lab/harness/appliance_lab.h"
#include "tests/lab/harness/paths.h"

namespace antidrift::lab {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Tells whether a timer that is set just after this is made runs out on time.
class Stopwatch {
 public:
  Wait elapsed() const { return std::chrono::duration_cast<Wait>(std::chrono::steady_clock::now() - start_); }

  // The condition comes true no sooner than `due`, and not much later. The margin is for a loaded machine.
  testing::AssertionResult sees_at(Wait due, const std::function<bool()>& condition) const {
    constexpr Wait rounding = 50ms;
    constexpr Wait margin = 2500ms;
    if (!eventually(condition, due + margin - elapsed())) {
      return testing::AssertionFailure()
             << "due after " << due.count() << " ms; not yet after " << elapsed().count();
    }
    return testing::AssertionResult(elapsed() + rounding >= due)
           << "due after " << due.count() << " ms; seen after " << elapsed().count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct ApplianceTest : ApplianceLab, testing::Test {
  using ApplianceLab::ApplianceLab;

  std::string paths(const Site& site) const { return paths_to(workstation, site.address); }
  std::string rcode(const std::string& name) const { return dig(workstation, {name}).status; }
  std::string commitment_id() const { return std::string(status()["commitment"]["id"].as_string()); }

  // Conditions for a Stopwatch. They ask only the kernel.
  std::function<bool()> opens(const Site& site) const {
    return [this, site] { return paths_to(workstation, site.address, echo_port, quiet) == "open"; };
  }
  std::function<bool()> closes(const Site& site) const {
    return [this, site] { return paths_to(workstation, site.address, echo_port, quiet) == "refused"; };
  }
};

}  // namespace antidrift::lab
