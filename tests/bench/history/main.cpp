#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <thread>

#include "policyd/protocol/client.h"
#include "tests/bench/figures.h"
#include "tests/bench/history/features.h"
#include "tests/bench/history/years.h"
#include "tools/sandbox/socket.h"

// Times every feature, and look-ups while they run, on a hundredth of three years' history, on all of it, and on
// ten times as much. Usage: history-bench [SCALE [FOLDER]]. Given a folder, it only puts the history there.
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
std::vector<double> first_look_ups(const ApplianceLab& lab, char prefix, const std::stop_token& stop) {
  const SocketAddress server("127.0.0.1", 53);
  const Descriptor socket = open_socket(lab.workstation, sandbox::Transport::udp, server);
  std::vector<double> times;
  while (!stop.stop_requested() && times.size() < 200'000) {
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

// Files and ids differ between sizes, and would only clutter the table.
std::string label_of(const Command& command) {
  Command words = command;
  std::erase_if(words, [](const std::string& word) { return word.size() > 20; });
  words.resize(std::min<size_t>(words.size(), 3));
  return "`" + join(words, " ") + "`";
}

void time_features(const ApplianceLab& lab, const std::vector<Feature>& features, const std::string& size,
                   Figures& figures) {
  constexpr int rounds = 5;
  Client client(lab.appliance.socket_path());
  for (int round = 0; round < rounds; ++round) {
    for (const Feature& feature : features)
      figures.add(label_of(feature.command), size + " command",
                  milliseconds_of([&] { lab.must(feature.command); }));
    for (const Feature& feature : features) {
      if (feature.method.empty()) continue;
      figures.add(label_of(feature.command), size + " socket",
                  milliseconds_of([&] { client.call_json(feature.method, feature.params); }));
    }
  }
}

void measure_at(double scale, Figures& times, Figures& look_ups) {
  const std::string size = fmt::format("{}×", scale);
  ApplianceLab lab;
  generate_years(lab.appliance.state_folder(), scale);
  times.add("policyd's start", size + " command", milliseconds_of([&] {
              lab.boot({{"retention.queries", "'1100d'"}, {"policy.always_allow", "['work.example']"}});
            }));
  const auto features = every_feature(lab, scale);

  const auto look_up_during = [&](const std::string& name, const auto& work) {
    std::vector<double> samples;
    {
      const std::jthread asker([&](const std::stop_token& stop) { samples = first_look_ups(lab, name[0], stop); });
      work();
    }
    for (const size_t percent : {50, 99})
      look_ups.add(name, fmt::format("{} {}%", size, percent), 1000 * percentile(samples, percent));
  };
  look_up_during("idle", [] { std::this_thread::sleep_for(3s); });
  look_up_during("beside other work", [] {
    const auto spin = [](const std::stop_token& stop) {
      while (!stop.stop_requested()) continue;
    };
    const std::array<std::jthread, 2> spinners{std::jthread(spin), std::jthread(spin)};
    std::this_thread::sleep_for(3s);
  });
  look_up_during("during the commands", [&] { time_features(lab, features, size, times); });
}

}  // namespace
}  // namespace antidrift::bench

int main(int argc, char** argv) try {
  using namespace antidrift::bench;
  if (argc > 2) {
    generate_years(argv[2], std::stod(argv[1]));
    return 0;
  }
  antidrift::sandbox::isolate();
  Figures times;
  Figures look_ups;
  for (const double scale : argc > 1 ? std::vector{std::stod(argv[1])} : std::vector{0.01, 1.0, 10.0})
    measure_at(scale, times, look_ups);
  times.print("ms", Figures::Ratios::none);
  look_ups.print("A first look-up, µs");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
