#include "tests/bench/measurements.h"

#include <fcntl.h>
#include <poll.h>

#include <thread>

#include "policyd/core/error.h"
#include "tests/bench/load.h"
#include "tools/sandbox/socket.h"

namespace antidrift::bench {
namespace {

constexpr size_t popular_names = 1000;
constexpr size_t names_in_book = 10'000;

void await_answers(Load& load, const Server& server) {
  if (sandbox::eventually([&] { return load.ask(0) && load.ask(0, true); })) return;
  fail(Fault::failed, "the server gives no right answers:\n{}", server.process().errors());
}

double microseconds(Seconds time) {
  return time.count() * 1e6;
}

// From the internet to the workstation, from the address of the first allowed name.
double gigabits_per_second(const sandbox::Network& network, Seconds length) {
  const std::string address = "198.18.0.0";
  const sandbox::SocketAddress server(address, 443);
  const Descriptor listener = listen_on(network.internet, sandbox::Transport::tcp, address, 443);
  Descriptor download = open_socket(network.workstation, sandbox::Transport::tcp, server);
  fcntl(download.get(), F_SETFL, 0);
  checked(connect(download.get(), server.get(), server.size), "start a download");
  sandbox::ready(listener.get(), POLLIN, sandbox::patience);
  const Descriptor upload(checked(accept(listener.get(), nullptr, nullptr), "accept a download"));
  const std::jthread sender([&] {
    const OnCore core(Core::server);
    const std::string block(1 << 20, 'x');
    for (const auto start = Clock::now(); Clock::now() - start < length;) {
      send(upload.get(), block.data(), block.size(), MSG_NOSIGNAL);
    }
    shutdown(upload.get(), SHUT_WR);
  });
  std::string block(1 << 20, '\0');
  double bytes = 0;
  const auto start = Clock::now();
  while (const ssize_t size = checked(recv(download.get(), block.data(), block.size(), 0), "download")) {
    bytes += static_cast<double>(size);
  }
  return 8 * bytes / 1e9 / Seconds(Clock::now() - start).count();
}

}  // namespace

void measure_answers(const sandbox::Network& network, const Contender& contender, Seconds length,
                     Results& results) {
  Server server(network.workstation);
  contender.start(server);
  Load load(network.workstation, contender.echo);
  await_answers(load, server);
  const double idle_memory = megabytes_in_use(server.pid());

  const auto flood = [&](const std::string& what, Names names, size_t most) {
    const Seconds before = processor_time(server.pid());
    const Tally tally = load.flood(names, most, length);
    const auto right = static_cast<double>(tally.right);
    results.speed.add(contender.name, what + ", k/s", right / tally.time.count() / 1000);
    results.cost.add(contender.name, what + ", us", microseconds(processor_time(server.pid()) - before) / right);
    if (tally.wrong + tally.lost == 0) return;
    fmt::print(stderr, "{}, {}: {} right, {} wrong, {} lost\n", contender.name, what, tally.right, tally.wrong,
               tally.lost);
  };

  std::vector<double> waits;
  for (size_t name = 1; name < popular_names; ++name) {
    if (const auto wait = load.ask(name)) waits.push_back(microseconds(*wait));
  }
  flood("Cache hits", {0, popular_names}, SIZE_MAX);
  flood("Denials", {0, popular_names, true}, SIZE_MAX);
  if (contender.echo) return;
  flood("First look-ups", {popular_names, known_names - popular_names}, known_names - popular_names);
  results.speed.add(contender.name, "One first look-up, us", median(waits));
  results.cost.add(contender.name, "Idle memory, MB", idle_memory);
}

void measure_policy_changes(const sandbox::Network& network, Results& results) {
  Server server(network.workstation);
  server.start_antidrift();
  Load load(network.workstation, false);
  if (load.flood({0, names_in_book}, names_in_book, sandbox::patience).right != names_in_book) {
    fail(Fault::failed, "the address book was not filled");
  }
  const auto time = [&](const std::string& what, const sandbox::Command& command) {
    const auto start = Clock::now();
    server.command(command);
    results.changes.add("antidrift", what + ", ms", Seconds(Clock::now() - start).count() * 1000);
  };
  server.command({"queries", "--limit", "1"});  // so that the flood's rows are not written during a change
  time("Only starting the command", {"--version"});
  time("One more site", {"allow", "docs.example", "for", "5m"});
  time("All close", {"finish"});
  server.command({"review", "--outcome", "completed"});
  time("All open", {"again"});
}

void measure_bulk_transfer(const sandbox::Network& network, Seconds length, Results& results) {
  const auto measure = [&](const std::string& name) {
    results.bulk.add(name, "Gbit/s", gigabits_per_second(network, length));
  };
  {
    Server server(network.workstation);
    server.start_antidrift();
    Load load(network.workstation, false);
    await_answers(load, server);
    measure("antidrift");
  }
  measure("no table");
}

}  // namespace antidrift::bench
