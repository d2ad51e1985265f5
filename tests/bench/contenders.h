#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tools/sandbox/appliance.h"

namespace antidrift::bench {

// One server on the server's core, behind a redirect of port 53. It resolves work.example and denies feed.example.
// Its firewall table goes with it.
class Server {
 public:
  explicit Server(const sandbox::Host& host) : host_(host) {}
  ~Server();

  // The real programs and their table, with the query log on, under a commitment to work.example.
  void start_antidrift(const sandbox::Settings& settings = {});
  // Any other server, behind conntrack, NAT and filter hooks that do next to nothing.
  void start_peer(const sandbox::Command& command);
  void replace_antidrift(const sandbox::Command& command);  // keeping its table

  void command(const sandbox::Command& arguments) const;
  pid_t pid() const { return process().pid(); }
  const sandbox::Process& process() const { return peer_ ? *peer_ : *appliance_->policyd(); }

 private:
  const sandbox::Host& host_;
  std::optional<sandbox::Appliance> appliance_;
  std::optional<sandbox::Process> peer_;
};

struct Contender {
  std::string name;
  std::function<void(Server&)> start;
  bool echo = false;
};

// AntiDrift comes first.
std::vector<Contender> contenders();

}  // namespace antidrift::bench
