#include "policyd/settings/configuration.h"

#include <unistd.h>

#include "policyd/chain/record.h"
#include "policyd/json/mapping.h"

namespace antidrift {
namespace {

constexpr int64_t copy_format = 1;
constexpr std::string_view manifest_name = "manifest.json";

// Each file's copy is named for its hash.
struct ListedFile {
  std::string path;
  std::string hash;
};

struct Manifest {
  int64_t format = copy_format;
  std::string path;
  std::vector<ListedFile> files;
};

void fields(auto& f, ListedFile& file) {
  f.required("path", file.path);
  f.required("sha256", file.hash);
}

void fields(auto& f, Manifest& manifest) {
  f.required("format", manifest.format);
  f("path", manifest.path);
  f("files", manifest.files);
}

Manifest manifest_of(const Configuration& configuration) {
  Manifest manifest{.path = configuration.settings.path};
  for (const auto& [path, content] : configuration.files)
    manifest.files.push_back({path, chain::sha256_hex(content)});
  return manifest;
}

std::optional<Manifest> read_manifest(const std::string& folder) {
  const auto text = read_file_if_present(fmt::format("{}/{}", folder, manifest_name));
  if (!text) return std::nullopt;
  const json::Document manifest(*text);
  if (const auto format = manifest["format"].as_integer(); format > copy_format) {
    throw newer_format(folder, format, copy_format);
  }
  return json::from_value<Manifest>(manifest.root());
}

Configuration compile_files(const std::string& path, const std::string& text, const FileSource& source) {
  Configuration configuration{.settings = parse_settings(text, path), .files = {{path, text}}};
  // A file that two lists name is read once, so that both see the content that is kept.
  const auto remember = [&](const std::string& file, size_t limit) {
    if (!configuration.files.contains(file)) configuration.files.emplace(file, source.read(file, limit));
    return configuration.files.at(file);
  };
  configuration.compiled = compile_ruling(configuration.settings, {remember, source.list});
  configuration.digest = chain::sha256_hex(json::to_text(manifest_of(configuration)));
  return configuration;
}

}  // namespace

Configuration read_configuration(const std::string& path) {
  return compile_files(path, read_settings_text(path), {});
}

std::optional<Configuration> AcceptedCopy::read() const {
  const auto manifest = read_manifest(folder_);
  if (!manifest) return std::nullopt;
  const auto read_copy = [&](const std::string& path, size_t limit) {
    const auto listed = std::ranges::find(manifest->files, path, &ListedFile::path);
    if (listed == manifest->files.end()) fail(Fault::failed, "{} has no copy of {}", folder_, path);
    std::string content = read_file(folder_ + "/" + listed->hash, limit);
    if (chain::sha256_hex(content) != listed->hash)
      fail(Fault::failed, "the copy of {} in {} was changed", path, folder_);
    return content;
  };
  const auto list_copies = [&](const std::string& folder) {
    std::vector<std::string> names;
    for (const auto& [path, hash] : manifest->files) {
      if (path.starts_with(folder + "/") && path.rfind('/') == folder.size())
        names.push_back(path.substr(folder.size() + 1));
    }
    return names;
  };
  return compile_files(manifest->path, read_copy(manifest->path, max_file_size), {read_copy, list_copies});
}

void AcceptedCopy::replace(const Configuration& configuration) const {
  make_folder(folder_, 0700);
  const Manifest manifest = manifest_of(configuration);
  for (const auto& [path, hash] : manifest.files) replace_file(folder_ + "/" + hash, configuration.files.at(path));
  replace_file(fmt::format("{}/{}", folder_, manifest_name), json::to_text(manifest) + "\n");
  for (const auto& name : list_folder(folder_)) {
    if (name != manifest_name && std::ranges::count(manifest.files, name, &ListedFile::hash) == 0)
      ::unlink(fmt::format("{}/{}", folder_, name).c_str());
  }
}

}  // namespace antidrift
