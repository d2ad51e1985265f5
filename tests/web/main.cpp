// Runs a Node.js script on the workstation of a private network with the demo sites. See lab.js for the rest.
#include <fmt/core.h>

#include "tools/sandbox/appliance.h"
#include "tools/sandbox/demo_sites.h"
#include "tools/sandbox/isolation.h"
#include "tools/sandbox/web_server.h"

namespace antidrift::sandbox {
namespace {

// Like a real site, each one has its stylesheet on another domain.
WebPage styled_page(const std::string& site, const std::string& path) {
  if (path == "/style.css") return {"h1 { color: rgb(0, 128, 0) }", "text/css"};
  return {fmt::format("<!doctype html><link rel=stylesheet href=http://static.{}/style.css><h1>{}</h1>", docs.name,
                      site),
          "text/html"};
}

int run_script(const Command& script) {
  isolate();
  const Network network;
  const NameServer upstream(network.internet, upstream_address.v4, demo_answer);
  const WebServer sites(network.internet, styled_page);
  const Appliance appliance(network.workstation, program_folder() + "/../bin", {});
  Launch launch{.environment = appliance.environment(), .terminal = true};
  launch.environment.insert(launch.environment.end(), {"NODE_PATH=" NODE_MODULES, "HOME=" + scratch_folder(),
                                                       "WEB_LAB_PROGRAMS=" + appliance.program("")});
  Command command{"node"};
  command.insert(command.end(), script.begin(), script.end());
  return network.workstation.start(command, launch).wait(forever).code;
}

}  // namespace
}  // namespace antidrift::sandbox

int main(int argc, char** argv) {
  try {
    return antidrift::sandbox::run_script({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "web_lab: {}\n", error.what());
    return EXIT_FAILURE;
  }
}
