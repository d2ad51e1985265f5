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

CompiledRuling compile_ruling(const Settings& settings, const FileSource& files) {
  CompiledRuling compiled{{.limits = settings.limits,
                           .bundles = read_bundles(settings.folder() + "bundles", files),
                           .required_monitors = settings.required_monitors}};
  StandingRules::Builder builder;
  if (settings.portal_check) builder.add(List::connectivity, {NameRule{settings.portal_check->host, true}});
  const auto add_entry = [&](List list, const ListEntry& entry) {
    if (entry.rule) {
      for (const auto& rule : expand_bundles({&*entry.rule, 1}, compiled.ruling.bundles)) builder.add(list, rule);
      return;
    }
    const std::string path = entry.file.starts_with('/') ? entry.file : settings.folder() + entry.file;
    note_skipped(compiled.warnings, path,
                 read_list_file(
                     path, [&](const Rule& rule) { builder.add(list, rule); }, files));
  };
  for (const auto& [list, entries] :
       {std::pair(List::always_allow, &settings.always_allow), std::pair(List::never_allow, &settings.never_allow),
        std::pair(List::guarded, &settings.guarded), std::pair(List::references, &settings.references),
        std::pair(List::resolve_only, &settings.time_servers)}) {
    for (const auto& entry : *entries) {
      try {
        add_entry(list, entry);
      } catch (const std::runtime_error& error) {
        invalid("{}, line {}: {}: {}", settings.path, entry.line, entry.text(), error.what());
      }
    }
  }
  compiled.ruling.standing = std::make_shared<const StandingRules>(std::move(builder).build(seal_index));
  return compiled;
}

}  // namespace antidrift
