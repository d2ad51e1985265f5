#include "tests/lab/harness/fake_clock.h"

#include <fmt/core.h>

#include "policyd/system/file.h"
#include "tools/sandbox/isolation.h"

namespace antidrift::lab {

FakeClock::FakeClock(const Host& host, Moves moves) : path_(scratch_folder() + "/offset"), moves_(moves) {
  // libfaketime leaves files there that are named by process id, and every lab has the same ids.
  host.must({"mount", "-t", "tmpfs", "lab", "/dev/shm"});
  set_offset({});
}

std::vector<std::string> FakeClock::environment() const {
  return {"LD_PRELOAD=/usr/$LIB/faketime/libfaketimeMT.so.1", "FAKETIME_TIMESTAMP_FILE=" + path_,
          "FAKETIME_NO_CACHE=1", fmt::format("FAKETIME_DONT_FAKE_MONOTONIC={:d}", moves_ == Moves::wall_clock),
          "NO_FAKE_STAT=1"};
}

void FakeClock::set_offset(std::chrono::seconds offset) const {
  replace_file(path_, fmt::format("{:+}\n", offset.count()), 0644);
}

}  // namespace antidrift::lab
