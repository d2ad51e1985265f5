#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/sandbox/reactor.h"

namespace antidrift::sandbox {

struct NameQuestion {
  std::string name;  // in lower case, with no final dot
  std::string type;  // "A", "AAAA", ...
};

struct NameReply {
  enum class Code { no_error = 0, server_failure = 2, no_such_name = 3, refused = 5 };

  Code code = Code::no_error;
  std::vector<std::string> answers;  // zone-file lines, such as "work.example. 60 A 198.51.100.10"
  std::vector<std::string> additional;
};

// A DNS server on UDP port 53 that says whatever its script says. No reply from the script is silence.
class NameServer {
 public:
  using Script = std::function<std::optional<NameReply>(const NameQuestion&)>;

  NameServer(const Host& host, const std::string& address, Script script);

 private:
  Reactor reactor_;
};

}  // namespace antidrift::sandbox
