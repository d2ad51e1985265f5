#pragma once

#include <string>
#include <vector>

#include "policyd/json/value.h"
#include "tests/lab/harness/lab.h"
#include "tools/sandbox/appliance.h"

namespace antidrift::lab {

// Bare ids. Only the person is among the configuration's users.
inline constexpr uid_t person = 65100;
inline constexpr uid_t stranger = 65101;

// The programs that were built with this test.
std::string built_programs();

// The lab with the real programs on its workstation. Nothing is enforced until boot().
struct ApplianceLab : Lab {
  explicit ApplianceLab(const std::string& more_records = "");
  ~ApplianceLab();

  // Starts policyd, or starts it again.
  void boot(const Settings& settings = {}, const Launch& launch = {});

  // The command line, as the person. must() and rows() throw if it fails; rows() adds --json.
  Outcome antidrift(const Command& arguments) const;
  std::string must(const Command& arguments) const;
  std::vector<json::Document> rows(Command arguments) const;

  // Starts a commitment that allows `work`.
  void commit(const Command& options = {}, const std::string& timebox = "45m") const;

  json::Document status() const { return rows({"status"}).at(0); }
  std::string state() const { return std::string(status()["state"].as_string()); }
  [[nodiscard]] bool reaches_state(std::string_view name) const;

  std::vector<json::Document> events(std::string_view type) const;
  [[nodiscard]] bool logs(std::string_view type) const;

  // A query log row's count; 0 if there is no such row.
  int64_t queries_of(std::string_view name, std::string_view verdict) const;

  // The id of policyd's child, or 0 while it has none.
  pid_t resolver_pid() const;

  // Fetches it by name over IPv4 and over IPv6. is_denied() means that neither look-up gave an address.
  bool loads(const Site& site) const;
  bool is_denied(const Site& site) const;

  Appliance appliance;
};

}  // namespace antidrift::lab
