#include "resolver/fact_reporter.h"

#include <algorithm>

#include "policyd/channel/facts.h"

namespace antidrift::resolver {

FactReporter::FactReporter(EventLoop& loop, Descriptor socket, Done done)
    : link_(std::move(socket)), done_(std::move(done)) {
  watch_.emplace(loop, link_.fd(), [this](uint32_t) { on_acknowledgement(); });
}

void FactReporter::forget(uint64_t ticket) {
  const auto found = std::ranges::find(waiting_, ticket, &Waiting::ticket);
  if (found != waiting_.end()) waiting_.erase(found);
}

void FactReporter::flush() {
  while (sent_.empty() && !waiting_.empty()) {
    batch_.clear();
    // The largest fact fits in the other half.
    for (; !waiting_.empty() && batch_.size() < channel::max_message_size / 2; waiting_.pop_front()) {
      const auto [ticket, fact] = waiting_.front();
      channel::put_fact(batch_, *fact);
      sent_.push_back({ticket, weight_});
      weight_ += fact->weight();
    }
    if (!link_.send(batch_, channel::Wait::no)) end_batch(false);
  }
}

void FactReporter::on_acknowledgement() {
  const channel::Message message = link_.receive(channel::Wait::no);
  if (message.closed || !message.bytes.empty()) end_batch(message.bytes == channel::facts_learnt);
  if (message.closed) watch_.reset();
}

void FactReporter::end_batch(bool learnt) {
  for (const auto [ticket, weight] : sent_) done_(ticket, learnt ? std::optional(weight) : std::nullopt);
  sent_.clear();
}

}  // namespace antidrift::resolver
