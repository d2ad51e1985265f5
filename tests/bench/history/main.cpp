#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "policyd/system/file.h"
#include "tests/bench/history/years.h"
#include "tests/lab/harness/appliance_lab.h"
#include "tools/sandbox/socket.h"

// Times every command on three years of history, and look-ups while they run. Usage: history-bench [SCALE [FOLDER]]
// Given a folder, it only puts the history there.
namespace antidrift::bench {
namespace {

using namespace lab;
using Milliseconds = std::chrono::duration<double, std::milli>;

double milliseconds_of(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return Milliseconds(std::chrono::steady_clock::now() - start).count();
}

double percentile(std::vector<double> samples, size_t percent) {
  std::ranges::sort(samples);
  return samples.at((samples.size() - 1) * percent / 100);
}

// Names that were never asked before, so that each answer goes through policyd to the kernel.
std::vector<double> first_look_ups(const ApplianceLab& lab, char prefix, const std::atomic<bool>& stop) {
  const SocketAddress server("127.0.0.1", 53);
  const Descriptor socket = open_socket(lab.workstation, sandbox::Transport::udp, server);
  std::vector<double> times;
  while (!stop && times.size() < 20'000) {
    std::string query =
        fmt::format("{}\7{}{:06}\4work\7example{}", std::string_view("\0\1\1\0\0\1\0\0\0\0\0\0", 12), prefix,
                    times.size(), std::string_view("\0\0\1\0\1", 5));
    times.push_back(milliseconds_of([&] {
      checked(::sendto(socket.get(), query.data(), query.size(), 0, server.get(), server.size), "ask");
      ready(socket.get(), POLLIN, patience);
      checked(::recv(socket.get(), query.data(), query.size(), 0), "get an answer");
    }));
    if ((query[3] & 15) != 0) throw std::runtime_error("a look-up failed");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return times;
}

void time_commands(const ApplianceLab& lab, const std::vector<Command>& commands) {
  constexpr int rounds = 5;
  std::vector<std::vector<double>> times(commands.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < commands.size(); ++i)
      times[i].push_back(milliseconds_of([&] { lab.must(commands[i]); }));
  }
  for (size_t i = 0; i < commands.size(); ++i) {
    std::string words;
    for (const auto& word : commands[i]) words += " " + word.substr(word.rfind('/') + 1);
    fmt::print("| `{}` | {:.1f} |\n", words.substr(1), percentile(times[i], 50));
  }
}

void run_bench(double scale) {
  ApplianceLab lab;
  generate_years(lab.appliance.state_folder(), scale);
  const double start = milliseconds_of([&] {
    lab.boot({{"retention.queries", "'1100d'"}, {"policy.always_allow", "['work.example']"}});
  });
  const std::string todo = lab.folder + "/todo.txt";
  replace_file(todo, lab.must({"task", "export"}), 0644);
  const std::string past(lab.rows({"history", "list", "-n", "900"}).back()["commitment"]["id"].as_string());

  std::atomic<bool> stop = false;
  std::vector<double> idle;
  std::vector<double> busy;
  const auto look_up_during = [&](std::vector<double>& times, char prefix, const auto& work) {
    stop = false;
    std::jthread asker([&] { times = first_look_ups(lab, prefix, stop); });
    work();
    stop = true;
  };
  look_up_during(idle, 'a', [] { std::this_thread::sleep_for(std::chrono::seconds(3)); });
  fmt::print("| Command | ms |\n|---|---|\n| policyd's start | {:.1f} |\n", start);
  look_up_during(busy, 'b', [&] {
    time_commands(lab, {{"--version"},
                        {"status"},
                        {"start", "--task", "7"},
                        {"allow", "docs.example", "5m"},
                        {"blocked"},
                        {"why", "feed.example"},
                        {"finish"},
                        {"review", "--outcome", "partial"},
                        {"task"},
                        {"task", "--state", "all"},
                        {"task", "--search", "zzz"},
                        {"task", "add", "one more"},
                        {"task", "export"},
                        {"task", "import", todo},
                        {"project"},
                        {"template"},
                        {"note"},
                        {"history"},
                        {"history", "--days", "1100"},
                        {"history", "list"},
                        {"history", "show", past},
                        {"history", "collected"},
                        {"history", "export"},
                        {"history", "export", "--format", "json"},
                        {"queries"},
                        {"queries", "--json"},
                        {"queries", "--blocked"},
                        {"queries", "--search", "zzz"},
                        {"queries", "--commitment", past},
                        {"log"},
                        {"log", "verify"}});
  });
  fmt::print("\n| First look-up, ms | Median | 99th percentile |\n|---|---|---|\n");
  for (const auto& [name, times] : {std::pair("Idle", idle), std::pair("During the commands", busy)}) {
    fmt::print("| {} | {:.3f} | {:.3f} |\n", name, percentile(times, 50), percentile(times, 99));
  }
}

}  // namespace
}  // namespace antidrift::bench

int main(int argc, char** argv) {
  try {
    const double scale = argc > 1 ? std::stod(argv[1]) : 1;
    if (argc > 2) {
      antidrift::bench::generate_years(argv[2], scale);
      return 0;
    }
    antidrift::sandbox::isolate();
    antidrift::bench::run_bench(scale);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
