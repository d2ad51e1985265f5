#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "nft/netlink.h"

namespace antidrift::nft {

// One transaction on the table by somebody else.
struct Change {
  bool beyond_elements = false;  // to the table itself, a chain, a rule or a set
  std::set<std::string> sets;    // whose elements were changed
  uint32_t pid = 0;
  std::string process;
};

struct Changes {
  std::vector<Change> seen;
  bool some_lost = false;  // the kernel dropped notices, about this table or another
};

class Watcher {
 public:
  // Commits from `own_port_id` are dropped in the kernel, and wake nobody.
  Watcher(std::string table, uint32_t own_port_id);

  int fd() const { return socket_.fd(); }
  Changes read();  // never waits

 private:
  std::string table_;
  Socket socket_;
  Change unfinished_;
};

}  // namespace antidrift::nft
