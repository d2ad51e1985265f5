#include "resolver/forwarder.h"

#include <algorithm>

namespace antidrift::resolver {
namespace {

constexpr size_t fewest_tries = 3;
constexpr Duration resend_interval = 800ms;  // once every server has been asked

// A bare host name, such as `nas`, goes where the names of a home network do. A top-level zone's keys do not.
NameView name_to_route_by(Question question) {
  const bool for_address = question.type() == Type::a || question.type() == Type::aaaa;
  return for_address && question.name().labels() == 1 ? wire_name("\4home\4arpa") : question.name();
}

}  // namespace

Forwarder::Exchange::Exchange(Forwarder& owner, uint64_t id, Question asked)
    : ticket(id),
      question(asked),
      limit(owner.loop_.now().boot + time_limit),
      timer(owner.loop_, [&owner, this] { owner.on_silence(*this); }) {}

void Forwarder::set_routes(std::span<const UpstreamRoute> routes) {
  routes_.clear();
  servers_.clear();
  arrivals_.clear();
  for (const auto& [suffix, upstreams] : routes) {
    Route& route = routes_.emplace_back(Route{suffix});
    for (const Upstream& upstream : upstreams) {
      auto server = std::ranges::find(servers_, upstream, &NameServer::upstream);
      if (server == servers_.end()) {
        server = servers_.emplace(server, loop_, upstream, [this](NameServer& from, AresChannel::Outcome outcome) {
          arrivals_.push_back({&from, std::move(outcome)});
        });
      }
      route.servers.push_back(&*server);
    }
  }
  std::ranges::stable_sort(routes_, std::greater(),
                           [](const Route& route) { return route.suffix.view().labels(); });
  for (auto& [ticket, exchange] : exchanges_) begin(exchange);
}

void Forwarder::ask(uint64_t ticket, Question question) {
  begin(exchanges_.try_emplace(ticket, *this, ticket, question).first->second);
}

void Forwarder::begin(Exchange& exchange) {
  const NameView name = name_to_route_by(exchange.question);
  const auto route = std::ranges::find_if(routes_, [&](const Route& r) { return name.is_within(r.suffix); });
  auto& turns = exchange.turns;
  turns.clear();
  exchange.awaited = nullptr;
  exchange.unanswered = 0;
  if (route == routes_.end() || route->servers.empty()) return exchange.timer.set(0ms);

  exchange.untried = route->servers.size();
  turns.reserve(std::max(fewest_tries, exchange.untried));
  for (const auto rank : {Health::Rank::sound, Health::Rank::slow, Health::Rank::doubtful}) {
    for (NameServer* server : route->servers) {
      if (server->health().rank() == rank) turns.push_back(server);
    }
  }
  for (NameServer* server : std::span(turns).subspan(1)) {
    if (!server->health().take_probe(loop_.now().boot)) continue;
    server->ask(exchange.question, exchange.ticket);
    ++exchange.unanswered;
  }
  for (size_t i = 0; turns.size() < fewest_tries; ++i) turns.push_back(turns[i]);
  ask_next(exchange);
}

void Forwarder::ask_next(Exchange& exchange) {
  const Duration left = loop_.now().left_until(exchange.limit);
  exchange.awaited = nullptr;
  if (left == 0ms || (exchange.turns.empty() && exchange.unanswered == 0)) return exchange.timer.set(0ms);
  if (exchange.turns.empty()) return exchange.timer.set(left);

  exchange.awaited = exchange.turns.front();
  exchange.turns.erase(exchange.turns.begin());
  exchange.sent = loop_.now().boot;
  exchange.untried -= std::min<size_t>(exchange.untried, 1);
  ++exchange.unanswered;
  exchange.awaited->ask(exchange.question, exchange.ticket);
  exchange.timer.set(
      std::min(left, exchange.untried > 0 ? exchange.awaited->health().patience() : resend_interval));
}

void Forwarder::on_silence(Exchange& exchange) {
  if (exchange.awaited == nullptr) return finish(exchange, std::nullopt);
  exchange.awaited->health().note_miss(exchange.sent, loop_.now().boot, "it does not answer");
  ask_next(exchange);
}

void Forwarder::settle() {
  while (!arrivals_.empty()) {
    Arrival arrival = std::move(arrivals_.front());
    arrivals_.pop_front();
    take(arrival.server, std::move(arrival.outcome));
  }
}

void Forwarder::take(NameServer* server, AresChannel::Outcome outcome) {
  const bool replied = !outcome.reply.empty();
  const auto rcode = replied ? Rcode(read16(outcome.reply, field::flags) & flag::rcode) : Rcode::servfail;
  if (replied && rcode != Rcode::refused) {
    server->health().note_reply(outcome.sent, loop_.now().boot);
  } else if (outcome.was_sent) {
    server->health().note_miss(outcome.sent, loop_.now().boot, replied ? "it refuses queries" : outcome.problem);
  }
  const bool lacks_edns = rcode == Rcode::formerr && read16(outcome.reply, field::additionals) == 0;
  if (lacks_edns) server->stop_using_edns();

  const auto found = exchanges_.find(outcome.ticket);
  if (found == exchanges_.end()) return;
  Exchange& exchange = found->second;
  if (auto finding = read_answer(exchange.question, std::move(outcome.reply))) {
    return finish(exchange, std::move(finding));
  }
  --exchange.unanswered;
  if (replied && !lacks_edns) std::erase(exchange.turns, server);  // it would only say the same again
  if (exchange.awaited == server || exchange.awaited == nullptr) ask_next(exchange);
}

void Forwarder::finish(Exchange& exchange, std::optional<Finding> finding) {
  const uint64_t ticket = exchange.ticket;
  exchanges_.erase(ticket);
  done_(ticket, std::move(finding));
}

channel::Failures Forwarder::failures() const {
  channel::Failures failures;
  for (const NameServer& server : servers_) {
    if (server.health().is_failing()) failures.push_back({server.upstream().text(), server.health().problem()});
  }
  return failures;
}

}  // namespace antidrift::resolver
