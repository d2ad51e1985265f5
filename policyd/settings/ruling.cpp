#include "policyd/settings/ruling.h"

#include "policyd/core/error.h"
#include "policyd/settings/bundles.h"
#include "policyd/settings/list_file.h"
#include "policyd/system/sealed_block.h"

namespace antidrift {
namespace {

void note_skipped(std::vector<std::string>& warnings, const std::string& path, const ListReport& report) {
  for (const auto& [number, reason] : report.first_skipped) {
    warnings.push_back(fmt::format("{}, line {} was skipped: {}", path, number, reason));
  }
  if (report.skipped > report.first_skipped.size()) {
    warnings.push_back(
        fmt::format("{}: {} more lines were skipped", path, report.skipped - report.first_skipped.size()));
  }
}

}  // namespace

StandingRules::Builder start_standing_rules(const Settings& settings) {
  StandingRules::Builder builder;
  if (settings.portal_check) builder.add(List::connectivity, {NameRule{settings.portal_check->host, true}});
  return builder;
}

std::shared_ptr<const StandingRules> share(StandingRules::Builder builder) {
  return std::make_shared<const StandingRules>(std::move(builder).build(seal_index));
}

CompiledRuling compile_ruling(const Settings& settings) {
  CompiledRuling compiled{{.limits = settings.limits,
                           .bundles = read_bundles(settings.bundle_folder()),
                           .required_monitors = settings.required_monitors}};
  StandingRules::Builder builder = start_standing_rules(settings);
  const auto add_entry = [&](List list, const ListEntry& entry) {
    if (entry.rule) {
      for (const auto& rule : expand_bundles({&*entry.rule, 1}, compiled.ruling.bundles)) builder.add(list, rule);
      return;
    }
    const std::string path = settings.path_of(entry);
    note_skipped(compiled.warnings, path, read_list_file(path, [&](const Rule& rule) { builder.add(list, rule); }));
  };
  for (const auto& [list, key, entries] : list_keys) {
    for (const auto& entry : settings.*entries) {
      try {
        add_entry(list, entry);
      } catch (const std::runtime_error& error) {
        invalid("{}, line {}: {}: {}", settings.path, entry.line, entry.text(), error.what());
      }
    }
  }
  compiled.ruling.standing = share(std::move(builder));
  return compiled;
}

}  // namespace antidrift
