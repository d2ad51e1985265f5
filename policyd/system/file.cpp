#include "policyd/system/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "policyd/system/descriptor.h"

namespace antidrift {

namespace {

bool read_if_present(const std::string& path, size_t limit, const std::function<void(std::string_view)>& take) {
  const std::string action = "read " + path;
  const int fd = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0 && errno == ENOENT) return false;
  const Descriptor file(checked(fd, action));
  std::array<char, 65536> block;
  size_t size = 0;
  while (const auto got = static_cast<size_t>(checked(::read(fd, block.data(), block.size()), action))) {
    size += got;
    if (size > limit) {
      errno = EFBIG;
      throw_errno(action + ", which is over " + std::to_string(limit) + " bytes");
    }
    take({block.data(), got});
  }
  return true;
}

}  // namespace

void for_each_block(const std::string& path, const std::function<void(std::string_view)>& take, size_t limit) {
  if (read_if_present(path, limit, take)) return;
  errno = ENOENT;
  throw_errno("read " + path);
}

std::optional<std::string> read_file_if_present(const std::string& path, size_t limit) {
  std::string content;
  if (!read_if_present(path, limit, [&](std::string_view block) { content += block; })) return std::nullopt;
  return content;
}

std::string read_file(const std::string& path, size_t limit) {
  std::string content;
  for_each_block(
      path, [&](std::string_view block) { content += block; }, limit);
  return content;
}

void replace_file(const std::string& path, std::string_view content, mode_t mode) {
  const std::string action = "write " + path;
  std::string draft = path + ".XXXXXX";
  const Descriptor file(checked(::mkostemp(draft.data(), O_CLOEXEC), action));
  try {
    checked(::fchmod(file.get(), mode), action);
    write_all(file.get(), content, action);
    checked(::fsync(file.get()), action);
    checked(::rename(draft.c_str(), path.c_str()), action);
  } catch (...) {
    ::unlink(draft.c_str());
    throw;
  }
  const auto parent = std::filesystem::absolute(path).parent_path();
  const Descriptor folder(checked(::open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), action));
  checked(::fsync(folder.get()), action);
}

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(path, error))
    names.push_back(entry.path().filename());
  if (error && error != std::errc::no_such_file_or_directory) throw std::system_error(error, "cannot list " + path);
  std::ranges::sort(names);
  return names;
}

void make_folder(const std::string& path, mode_t mode) {
  std::error_code error;
  const bool created = std::filesystem::create_directories(path, error);
  if (error) throw std::system_error(error, "cannot create " + path);
  if (created) checked(::chmod(path.c_str(), mode), "set the mode of " + path);
}

}  // namespace antidrift
