#pragma once

#include <span>
#include <string>

#include "policyd/settings/check_page.h"

namespace antidrift {

struct ProbeResult {
  enum class Kind {
    clear,  // something answered, and it was no portal
    portal,
    silent,  // nothing answered, which may be for a moment only
    absent,  // the network says that the page is not there
  };

  Kind kind = Kind::clear;
  std::string detail;  // the portal's page, or why nothing was reached
};

// What the start of an HTTP response to a request for `page` says about the network.
ProbeResult read_probe_response(std::string_view response, const CheckPage& page);

// These block for seconds.
ProbeResult probe_for_portal(const CheckPage& page);
void look_up_again(std::span<const DomainName> names);

}  // namespace antidrift
