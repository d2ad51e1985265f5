#pragma once

#include <array>
#include <optional>

#include "tools/sandbox/name_server.h"
#include "tools/sandbox/network.h"

namespace antidrift::sandbox {

struct Site {
  const char* name;
  Addresses address;
};

inline constexpr Site work{"work.example", {"198.51.100.10", "2001:db8:1::10"}};
inline constexpr Site docs{"docs.example", {"198.51.100.20", "2001:db8:1::20"}};
inline constexpr Site mail{"mail.example", {"198.51.100.30", "2001:db8:1::30"}};
inline constexpr Site feed{"feed.example", {"203.0.113.10", "2001:db8:2::10"}};
inline constexpr Site video{"video.example", {"203.0.113.20", "2001:db8:2::20"}};
inline constexpr std::array demo_sites{work, docs, mail, feed, video};

// A NameServer's script: each site, and every name below it, has that site's addresses.
std::optional<NameReply> demo_answer(const NameQuestion& question);

}  // namespace antidrift::sandbox
