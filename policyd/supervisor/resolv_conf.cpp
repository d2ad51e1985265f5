#include "policyd/supervisor/resolv_conf.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <system_error>

#include "policyd/core/error.h"
#include "policyd/core/text.h"
#include "policyd/system/file.h"

namespace antidrift {
namespace {

constexpr size_t max_resolv_conf_size = 64 << 10;
constexpr size_t max_system_servers = 8;
constexpr int max_symlinks = 8;

// A write counts only once it is closed: half a file would look like another network.
constexpr uint32_t file_changes = IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE | IN_CREATE;

bool is_stub(const Upstream& server) {
  return server.address.is_loopback() && server.port == 53;
}

}  // namespace

bool is_systemd_stub(const Upstream& server) {
  return server.address == Address::parse("127.0.0.53") || server.address == Address::parse("127.0.0.54");
}

UpstreamPlan parse_resolv_conf(std::string_view text) {
  UpstreamPlan plan;
  std::vector<Upstream> servers;
  for (const std::string_view line : split(text, "\r\n")) {
    const auto words = split(trim(line.substr(0, line.find_first_of("#;"))), " \t");
    if (words.size() < 2) continue;
    const bool searches = words[0] == "search" || words[0] == "domain";
    if (searches) plan.search.clear();
    for (const std::string_view word : std::span(words).subspan(1, searches ? words.size() - 1 : 1)) {
      try {
        if (searches) plan.search.push_back(DomainName::parse(word));
        if (words[0] != "nameserver" || servers.size() == max_system_servers) continue;
        const Upstream server = Upstream::parse(word);
        if (std::ranges::count(servers, server) == 0) servers.push_back(server);
      } catch (const Error&) {
        continue;  // such as the `search .` that systemd-resolved writes
      }
    }
  }
  if (!servers.empty()) plan.routes.push_back({DomainName(), std::move(servers)});
  return plan;
}

SystemServers::SystemServers(std::string root)
    : root_(std::move(root)), watcher_(checked(inotify_init1(IN_NONBLOCK | IN_CLOEXEC), "watch resolv.conf")) {}

bool SystemServers::may_have_changed() {
  bool changed = false;
  alignas(inotify_event) std::array<char, 4096> events;
  for (ssize_t size = 0; (size = ::read(fd(), events.data(), events.size())) > 0;) {
    for (const char* at = events.data(); at < events.data() + size;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      const std::pair<int, std::string> entry(event->wd, event->len > 0 ? event->name : "");
      changed |= (event->mask & IN_Q_OVERFLOW) != 0 || std::ranges::count(watched_, entry) > 0;
      at += sizeof *event + event->len;
    }
  }
  return changed;
}

// The file itself, as it may be a mount point; and its entry in the nearest folder that exists, as it may be
// replaced or not be there yet. The same again for each link on the way to it.
void SystemServers::watch(std::string path) {
  watched_.emplace_back(inotify_add_watch(fd(), path.c_str(), file_changes), "");
  for (int links = 0; links < max_symlinks; ++links) {
    for (std::string folder = path; folder.find('/') != std::string::npos;) {
      const std::string entry = folder.substr(folder.rfind('/') + 1);
      folder.resize(folder.rfind('/'));
      const int watch = inotify_add_watch(fd(), (folder + "/").c_str(), file_changes);
      if (watch < 0) continue;
      watched_.emplace_back(watch, entry);
      break;
    }
    std::array<char, PATH_MAX> target{};
    if (readlink(path.c_str(), target.data(), target.size() - 1) < 0) return;
    path.resize(target[0] == '/' ? 0 : path.rfind('/') + 1);
    path += target.data();
  }
}

UpstreamPlan SystemServers::read_and_watch(std::string_view path) {
  const std::string file = root_ + std::string(path);
  watch(file);
  try {
    return parse_resolv_conf(read_file(file, max_resolv_conf_size));
  } catch (const std::system_error&) {
    return {};  // as good as offline, which `status` shows
  }
}

UpstreamPlan SystemServers::read() {
  watched_.clear();
  UpstreamPlan plan = read_and_watch("/etc/resolv.conf");
  if (plan.routes.empty()) return plan;
  auto& servers = plan.routes.front().servers;
  if (!std::ranges::all_of(servers, is_stub)) {
    std::erase_if(servers, is_stub);
    return plan;
  }
  const bool systemd = is_systemd_stub(servers.front());
  UpstreamPlan behind =
      read_and_watch(systemd ? "/run/systemd/resolve/resolv.conf" : "/run/NetworkManager/no-stub-resolv.conf");
  // Any other local server is the person's own, and has some way out that is not port 53.
  if (systemd || !behind.routes.empty()) plan.routes = std::move(behind.routes);
  return plan;
}

}  // namespace antidrift
