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
  f.required("hash", file.hash);
}

void fields(auto& f, Manifest& manifest) {
  f.required("format", manifest.format);
  f("path", manifest.path);
  f("files", manifest.files);
}

Manifest manifest_of(const Configuration& configuration) {
  Manifest manifest{.path = configuration.settings.path};
  for (const auto& [path, hash] : configuration.files) manifest.files.push_back({path, hash});
  return manifest;
}

std::string digest_of(const Manifest& manifest) {
  return chain::sha256_hex(json::to_text(manifest));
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

// A hash of a file that comes in blocks of any size, so that a long list is never held whole.
class RunningHash {
 public:
  void add(std::string_view block) {
    constexpr size_t piece = size_t{64} << 10;
    while (!block.empty()) {
      const auto part = block.substr(0, piece - held_.size());
      held_ += part;
      block.remove_prefix(part.size());
      if (held_.size() == piece) held_ = text();
    }
  }
  std::string text() const { return chain::sha256_hex(held_); }

 private:
  std::string held_;
};

std::string hash_of(std::string_view content) {
  RunningHash hash;
  hash.add(content);
  return hash.text();
}

Configuration compile_files(const std::string& path, const std::string& text, const FileSource& source) {
  Configuration configuration{.settings = parse_settings(text, path), .files = {{path, hash_of(text)}}};
  const auto read_and_hash = [&](const std::string& file, const FileSource::Take& take, size_t limit) {
    RunningHash hash;
    const auto take_both = [&](std::string_view block) {
      hash.add(block);
      take(block);
    };
    source.read(file, take_both, limit);
    if (configuration.files.emplace(file, hash.text()).first->second != hash.text())
      refuse("it changed while it was being read");
  };
  configuration.compiled = compile_ruling(configuration.settings, {read_and_hash, source.list});
  configuration.digest = digest_of(manifest_of(configuration));
  return configuration;
}

}  // namespace

Configuration read_configuration(const std::string& path) {
  return compile_files(path, read_settings_text(path), {});
}

std::optional<Configuration> AcceptedCopy::read() const {
  const auto manifest = read_manifest(folder_);
  if (!manifest) return std::nullopt;
  const auto copy_of = [&](const std::string& path) {
    const auto listed = std::ranges::find(manifest->files, path, &ListedFile::path);
    if (listed == manifest->files.end()) fail(Fault::failed, "{} has no copy of {}", folder_, path);
    return folder_ + "/" + listed->hash;
  };
  const auto read_copy = [&](const std::string& path, const FileSource::Take& take, size_t limit) {
    for_each_block(copy_of(path), take, limit);
  };
  const auto list_copies = [&](const std::string& folder) {
    std::vector<std::string> names;
    for (const auto& [path, hash] : manifest->files) {
      if (path.starts_with(folder + "/") && path.rfind('/') == folder.size())
        names.push_back(path.substr(folder.size() + 1));
    }
    return names;
  };
  Configuration copy = compile_files(manifest->path, read_file(copy_of(manifest->path)), {read_copy, list_copies});
  if (copy.digest != digest_of(*manifest)) fail(Fault::failed, "a file in {} was changed", folder_);
  return copy;
}

void AcceptedCopy::replace(const Configuration& configuration) const {
  make_folder(folder_, 0700);
  const Manifest manifest = manifest_of(configuration);
  for (const auto& [path, hash] : manifest.files) {
    const std::string content = path == manifest.path ? read_settings_text(path) : read_file(path);
    if (hash_of(content) != hash) fail(Fault::failed, "{} changed while it was being accepted", path);
    replace_file(folder_ + "/" + hash, content);
  }
  replace_file(fmt::format("{}/{}", folder_, manifest_name), json::to_text(manifest) + "\n");
  for (const auto& name : list_folder(folder_)) {
    if (name != manifest_name && std::ranges::count(manifest.files, name, &ListedFile::hash) == 0)
      ::unlink(fmt::format("{}/{}", folder_, name).c_str());
  }
}

}  // namespace antidrift
