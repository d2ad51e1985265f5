#pragma once

#include <set>

#include "tests/soak/deck.h"
#include "tests/soak/gauges.h"
#include "tests/soak/workplace.h"

namespace antidrift::lab {

// A run is counted in rounds, of one commitment each, so a slow machine takes longer and does the same.
// Programs are restarted only in its first sixth and its last twelfth. In between, the same processes have another
// sixth to get warm, and are then measured.
class Soak {
 public:
  static constexpr std::chrono::seconds round_length{5};

  Soak(int rounds, unsigned seed) : rounds_(rounds), random_(seed) {}

  // Throws at the first thing that is wrong.
  void run();
  void print() const;

 private:
  bool is_short() const;
  void fill_address_book();
  void play_round();
  void play(Deck& deck);
  void browse(const std::string& site);
  void measure();
  void check_log();

  int rounds_;
  int round_ = 0;
  std::mt19937 random_;
  Workplace place_;
  Deck detours_ = detours();
  Deck upsets_ = upsets();
  Deck restarts_ = restarts();
  Deck endings_ = endings();
  Gauges gauges_;
  std::vector<std::pair<std::string, pid_t>> measured_;
  std::set<std::string> log_files_;
  int verifications_ = 0;
};

}  // namespace antidrift::lab
