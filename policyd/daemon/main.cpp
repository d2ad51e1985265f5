#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <csignal>

#include "policyd/daemon/daemon.h"
#include "policyd/daemon/journal.h"
#include "policyd/daemon/privileges.h"
#include "policyd/system/file.h"
#include "policyd/system/one_option.h"

namespace antidrift {
namespace {

// policyd is the only writer of its state.
Descriptor claim_state(const std::string& state_dir) {
  make_folder(state_dir, 0700);
  Descriptor folder(checked(::open(state_dir.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open " + state_dir));
  if (::flock(folder.get(), LOCK_EX | LOCK_NB) != 0)
    refuse("another policyd is using {}; stop it first", state_dir);
  return folder;
}

void run_daemon(const std::string& config) {
  std::signal(SIGPIPE, SIG_IGN);
  Settings settings = read_settings(config);
  CompiledRuling compiled = compile_ruling(settings);
  for (const auto& warning : compiled.warnings) journal(warning);
  drop_capabilities();
  make_folder(settings.run_dir, 0755);
  const Descriptor claim = claim_state(settings.state_dir);
  ::umask(0077);
  Daemon(std::move(settings), std::move(compiled)).run();
}

}  // namespace
}  // namespace antidrift

int main(int argc, char** argv) {
  using namespace antidrift;
  try {
    run_daemon(
        read_one_option(argc, argv,
                        {"Enforces AntiDrift's commitments. It runs as root, in the foreground.", "--config",
                         "FILE", "The configuration; else $ANTIDRIFT_CONFIG, else /etc/antidrift/antidrift.toml"}));
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    journal(error.what());
    return EXIT_FAILURE;
  }
}
