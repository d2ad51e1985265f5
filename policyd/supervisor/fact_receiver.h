#pragma once

#include <functional>
#include <span>
#include <thread>

#include "policyd/channel/link.h"
#include "policyd/core/fact.h"

namespace antidrift {

// A thread that takes the resolver's facts and acknowledges them. Replies wait for it, so it does nothing else.
class FactReceiver {
 public:
  using Learn = std::function<bool(std::span<const Fact>)>;

  FactReceiver(Descriptor socket, Learn learn);
  ~FactReceiver();

 private:
  void run();
  bool take(std::string_view batch);

  channel::Link link_;
  Learn learn_;
  std::jthread thread_;
};

}  // namespace antidrift
