#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <cstring>

#include "policyd/protocol/page_address.h"
#include "policyd/protocol/status.h"
#include "policyd/system/account.h"
#include "policyd/system/socket_owner.h"
#include "tools/cli/verbs.h"
#include "tools/sandbox/process.h"

namespace antidrift::cli {
namespace {

struct OpenedPage {
  std::string url;

  friend void fields(auto& f, OpenedPage& page) { f("url", page.url); }
};

// Any account can listen on a free port, and could show a page of its own there.
bool is_served(const SharedSettings& settings) {
  const auto owner = tcp_socket_owner(PageAddress(settings.web_port).address);
  if (owner && *owner != 0 && std::ranges::count(settings.uids, *owner) == 0) {
    refuse(
        "the account {} holds port {}, so what is there is not AntiDrift's page. Stop that program, or have "
        "root change `port` under [web]",
        account_name(*owner), settings.web_port);
  }
  return owner.has_value();
}

// In a session of its own and away from the terminal, so that it outlives both. Gives 0 or an errno.
int start_detached(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  ::posix_spawn_file_actions_init(&files);
  ::posix_spawnattr_init(&attributes);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  ::posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const int error = ::posix_spawnp(nullptr, arguments[0], &files, &attributes, arguments.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&files);
  return error;
}

void start_page_server(const Invocation& invocation, const SharedSettings& settings) {
  const std::string server = sandbox::program_folder() + "/antidrift-web";
  if (const int error = start_detached({server, "--socket", socket_path(invocation.socket)}))
    fail(Fault::failed, "cannot start {}: {}", server, std::strerror(error));
  if (!sandbox::eventually([&] { return is_served(settings); }, 5s))
    fail(Fault::failed, "the page's server did not start; run {} to see why", server);
}

}  // namespace

void add_open_verbs(Verb& root) {
  Verb verb = root.add("open", "Open the page in your browser, starting its server if need be");
  auto& only_print = verb.arguments<bool>();
  verb.flag("--no-browser", only_print, "Only print the page's address");
  verb.run([&](Invocation& invocation) {
    const SharedSettings settings = invocation.daemon().call(method::get_settings);
    if (!is_served(settings)) start_page_server(invocation, settings);
    const OpenedPage page{page_url(settings.web_port)};
    const bool launched = only_print || start_detached({"xdg-open", page.url}) == 0;
    invocation.show(page, [&](const OpenedPage& /*page*/) {
      Invocation::print_line(launched ? page.url : "There is no xdg-open here. Point a browser at " + page.url);
    });
  });
}

}  // namespace antidrift::cli
