#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace antidrift {

inline constexpr size_t max_file_size = size_t{256} << 20;

// These throw std::system_error, naming the path.
std::string read_file(const std::string& path, size_t limit = max_file_size);
std::optional<std::string> read_file_if_present(const std::string& path, size_t limit = max_file_size);
void for_each_block(const std::string& path, const std::function<void(std::string_view)>& take,
                    size_t limit = max_file_size);

// A reader, or the disk after a crash, has the old content or the new one.
void replace_file(const std::string& path, std::string_view content, mode_t mode = 0600);

// The names in a folder, sorted; none if it does not exist.
std::vector<std::string> list_folder(const std::string& path);

// Creates the folder and its parents. Only a folder that is new gets `mode`.
void make_folder(const std::string& path, mode_t mode);

}  // namespace antidrift
