#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "policyd/protocol/page_address.h"
#include "policyd/protocol/status.h"
#include "tools/cli/verbs.h"
#include "tools/sandbox/process.h"

namespace antidrift::cli {
namespace {

struct OpenedPage {
  std::string url;

  friend void fields(auto& f, OpenedPage& page) { f("url", page.url); }
};

bool is_served(uint16_t port) {
  const Descriptor probe(checked(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "open a socket"));
  PageAddress address(port);
  return ::connect(probe.get(), address.get(), address.size) == 0;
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

void start_page_server(const Invocation& invocation, uint16_t port) {
  const std::string server = sandbox::program_folder() + "/antidrift-web";
  if (const int error = start_detached({server, "--socket", socket_path(invocation.socket)}))
    fail(Fault::failed, "cannot start {}: {}", server, std::strerror(error));
  if (!sandbox::eventually([&] { return is_served(port); }, 5s))
    fail(Fault::failed, "the page's server did not start; run {} to see why", server);
}

}  // namespace

void add_open_verbs(Verb& root) {
  Verb verb = root.add("open", "Open the page in your browser, starting its server if need be");
  auto& only_print = verb.arguments<bool>();
  verb.flag("--no-browser", only_print, "Only print the page's address");
  verb.run([&](Invocation& invocation) {
    const uint16_t port = invocation.daemon().call(method::get_settings).web_port;
    if (!is_served(port)) start_page_server(invocation, port);
    const OpenedPage page{page_url(port)};
    const bool launched = only_print || start_detached({"xdg-open", page.url}) == 0;
    invocation.show(page, [&](const OpenedPage& /*page*/) {
      Invocation::print_line(launched ? page.url : "There is no xdg-open here. Point a browser at " + page.url);
    });
  });
}

}  // namespace antidrift::cli
