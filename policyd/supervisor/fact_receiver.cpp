#include "policyd/supervisor/fact_receiver.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include "policyd/channel/facts.h"

namespace antidrift {

FactReceiver::FactReceiver(Descriptor socket, Learn learn)
    : link_(std::move(socket)), learn_(std::move(learn)), thread_([this] { run(); }) {}

FactReceiver::~FactReceiver() {
  shutdown(link_.fd(), SHUT_RDWR);
}

void FactReceiver::run() {
  for (;;) {
    const channel::Message message = link_.receive(channel::Wait::yes);
    if (message.closed) return;
    link_.send(take(message.bytes) ? channel::facts_learnt : channel::facts_failed, channel::Wait::no);
  }
}

bool FactReceiver::take(std::string_view batch) {
  try {
    return learn_(channel::read_facts(batch));
  } catch (const std::exception& error) {
    fmt::print(stderr, "an answer's addresses were not opened: {}\n", error.what());
    return false;
  }
}

}  // namespace antidrift
