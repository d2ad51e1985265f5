#pragma once

#include <deque>
#include <functional>
#include <list>
#include <unordered_map>

#include "policyd/channel/report.h"
#include "resolver/answer.h"
#include "resolver/name_server.h"

namespace antidrift::resolver {

// Gets one answer to a question from the servers for its name. When a server is silent the next is asked as well,
// and the first usable reply wins.
class Forwarder : Pinned {
 public:
  static constexpr Duration time_limit = 4s;  // the C library gives up after five

  // Nothing if no server gave an answer.
  using Done = std::function<void(uint64_t ticket, std::optional<Finding>)>;

  Forwarder(EventLoop& loop, Done done) : loop_(loop), done_(std::move(done)) {}

  // Questions in flight are put to the new servers.
  void set_routes(std::span<const UpstreamRoute> routes);

  // The question's bytes must last until `done` or forget(). `done` is never called from inside ask().
  void ask(uint64_t ticket, Question question);
  void forget(uint64_t ticket) { exchanges_.erase(ticket); }

  // Acts on the replies that this turn brought.
  void settle();

  channel::Failures failures() const;

 private:
  struct Route {
    DomainName suffix;
    std::vector<NameServer*> servers;
  };
  struct Exchange {
    Exchange(Forwarder& owner, uint64_t id, Question asked);
    uint64_t ticket;
    Question question;
    Deadline limit;
    std::vector<NameServer*> turns;  // the servers still to ask, in order
    NameServer* awaited = nullptr;
    Deadline sent;
    size_t unanswered = 0;
    size_t untried = 0;
    EventLoop::Timer timer;
  };
  struct Arrival {
    NameServer* server;
    AresChannel::Outcome outcome;
  };

  void begin(Exchange& exchange);
  void ask_next(Exchange& exchange);
  void on_silence(Exchange& exchange);
  void take(NameServer* server, AresChannel::Outcome outcome);
  void finish(Exchange& exchange, std::optional<Finding> finding);

  EventLoop& loop_;
  Done done_;
  std::deque<Arrival> arrivals_;
  std::list<NameServer> servers_;
  std::vector<Route> routes_;  // longest suffix first
  std::unordered_map<uint64_t, Exchange> exchanges_;
};

}  // namespace antidrift::resolver
