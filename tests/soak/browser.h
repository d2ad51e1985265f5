#pragma once

#include <string>

#include "tools/sandbox/demo_sites.h"

namespace antidrift::lab {
using namespace sandbox;

// A NameServer's script. Beside the demo sites it has every name below `zone.example`, each with eight addresses of
// its own in either family, and most behind an alias of their own.
std::optional<NameReply> endless_answer(const NameQuestion& question);

// Asks the resolver for names that were never asked for before.
class Browser {
 public:
  explicit Browser(const Host& workstation) : workstation_(workstation) {}

  // Each name is asked for twice, so the cache is used too. Throws unless all resolve, and the last one's address
  // can be reached.
  void visit(const std::string& site, int names);
  // Throws unless all are denied.
  void stray(const std::string& site, int names);

  uint64_t queries() const { return queries_; }
  uint64_t names() const { return names_; }

 private:
  void ask(const std::string& site, uint64_t first, uint8_t wanted_code);

  const Host& workstation_;
  uint64_t names_ = 0;
  uint64_t queries_ = 0;
};

}  // namespace antidrift::lab
