#include "policyd/system/one_option.h"

#include <fmt/core.h>
#include <getopt.h>
#include <sysexits.h>

#include <array>
#include <cerrno>
#include <cstdlib>

namespace antidrift {

std::string read_one_option(int argc, char** argv, const OneOption& option) {
  const std::array<::option, 4> known{{{option.name + 2, required_argument, nullptr, 'o'},
                                       {"help", no_argument, nullptr, 'h'},
                                       {"version", no_argument, nullptr, 'v'}}};
  const auto usage = [&](FILE* stream, int code) {
    fmt::print(stream, "{0}\n\nUsage: {1} [{2} {3}]\n\n  {2} {3}  {4}\n", option.program_summary,
               program_invocation_short_name, option.name, option.value_name, option.help);
    std::exit(code);
  };
  std::string value;
  for (int found = 0; (found = getopt_long(argc, argv, "h", known.data(), nullptr)) != -1;) {
    if (found == 'v') {
      fmt::print("{}\n", ANTIDRIFT_VERSION);
      std::exit(EXIT_SUCCESS);
    }
    if (found != 'o') found == 'h' ? usage(stdout, EXIT_SUCCESS) : usage(stderr, EX_USAGE);
    value = optarg;
  }
  if (optind < argc) usage(stderr, EX_USAGE);
  return value;
}

}  // namespace antidrift
