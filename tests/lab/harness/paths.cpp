#include "tests/lab/harness/paths.h"

#include <algorithm>
#include <array>
#include <future>
#include <sstream>

namespace antidrift::lab {
namespace {

constexpr size_t path_count = 4;

Transport transport_of(size_t path) {
  return path % 2 == 0 ? Transport::tcp : Transport::udp;
}

const char* address_of(size_t path, Addresses address) {
  return path < 2 ? address.v4 : address.v6;
}

// All at once, so that silence is waited out only once.
std::string on_each_path(const std::function<Reach(size_t path)>& attempt) {
  std::array<std::future<Reach>, path_count> pending;
  for (size_t path = 0; path < path_count; ++path) pending[path] = std::async(std::launch::async, attempt, path);
  std::array<Reach, path_count> results{};
  std::ranges::transform(pending, results.begin(), [](auto& result) { return result.get(); });

  std::ostringstream text;
  if (std::ranges::count(results, results[0]) == path_count) {
    text << results[0];
  } else {
    text << "IPv4: TCP " << results[0] << ", UDP " << results[1] << "; IPv6: TCP " << results[2] << ", UDP "
         << results[3];
  }
  return text.str();
}

}  // namespace

std::string paths_to(const Host& from, Addresses address, uint16_t port, Wait limit) {
  return on_each_path(
      [&](size_t path) { return probe(from, address_of(path, address), transport_of(path), port, limit); });
}

Streams::Streams(const Host& from, Addresses address) {
  flows_.reserve(path_count);
  for (size_t path = 0; path < path_count; ++path)
    flows_.emplace_back(from, transport_of(path), address_of(path, address));
}

std::string Streams::listen(Wait limit) {
  return on_each_path([&](size_t path) { return flows_[path].listen(limit); });
}

std::string Streams::talk(Wait limit) {
  return on_each_path([&](size_t path) { return flows_[path].talk(limit); });
}

bool Streams::have_stopped() {
  return listen(quiet).find("open") == std::string::npos;
}

}  // namespace antidrift::lab
