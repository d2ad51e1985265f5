#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <vector>

namespace antidrift::lab {

struct Workplace;

// Things that can happen. They come in a random order, and none comes again until all have come.
class Deck {
 public:
  struct Act {
    const char* name;
    void (*play)(Workplace& place, int round);
    int played = 0;
  };

  Deck(std::initializer_list<Act> acts) : acts_(acts) {}

  Act& draw(std::mt19937& random) {
    if (left_ == 0) left_ = acts_.size();
    std::swap(acts_[random() % left_], acts_[left_ - 1]);
    return acts_[--left_];
  }

  const std::vector<Act>& acts() const { return acts_; }

 private:
  std::vector<Act> acts_;
  size_t left_ = 0;
};

// Each of these leaves the commitment running.
Deck detours();
Deck upsets();
Deck restarts();

// Each of these leaves the machine ready for the next commitment.
Deck endings();

}  // namespace antidrift::lab
