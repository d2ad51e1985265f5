#include "policyd/firewall/firewall.h"

#include "nft/read_back.h"
#include "policyd/core/error.h"
#include "policyd/firewall/inspection.h"
#include "policyd/firewall/keeper.h"
#include "policyd/firewall/kept_options.h"
#include "policyd/firewall/layout.h"
#include "policyd/system/clock.h"

namespace antidrift {
namespace {

constexpr Duration repair_retry_delay = 1s;

}  // namespace

Firewall::Firewall(FirewallOptions options) : keeper_(std::make_unique<Keeper>(std::move(options))) {}

Firewall::~Firewall() = default;

void Firewall::apply(std::shared_ptr<const Policy> policy, std::optional<Opening> opening) {
  Keeper& k = *keeper_;
  const std::scoped_lock lock(k.mutex);
  Placement placement(*policy);
  k.commit({*policy, k.book, k.network, k.options, opening, boot_time()}, Keeper::Trust::committed);
  if (!k.policy) k.attempt([&] { save_options(k.options); });
  k.placement = std::move(placement);
  k.policy = std::move(policy);
  k.opening = opening;
}

bool Firewall::learn(std::span<const Fact> facts) noexcept {
  Keeper& k = *keeper_;
  const std::scoped_lock lock(k.mutex);
  try {
    k.open_addresses(facts);
    return true;
  } catch (const std::exception&) {
    k.needs_repair = true;  // pump() meets the same error, and reports it
    k.wake_after(1ms);
    return false;
  }
}

void Firewall::set_options(FirewallOptions options) {
  Keeper& k = *keeper_;
  std::unique_lock lock(k.mutex);
  if (options == k.options) return;
  std::optional<ConnectionLog> connections;
  if (options.resolver_port != k.options.resolver_port) k.poll_too(connections.emplace(options.resolver_port).fd());
  if (k.policy) k.commit({*k.policy, k.book, k.network, options, k.opening, boot_time()}, Keeper::Trust::committed);

  const FirewallOptions old = std::exchange(k.options, std::move(options));
  if (connections) k.connections = std::move(*connections);
  if (connections && k.policy) k.attempt(forget_dns_flows);
  if (old.run_dir != k.options.run_dir) k.attempt([&] { (k.journal = Journal(k.options.run_dir)).save(k.book); });
  if (k.policy) k.attempt([&] { save_options(k.options); });
}

int Firewall::fd() const {
  return keeper_->poller.get();
}

FirewallNews Firewall::pump(const std::function<std::optional<Opening>()>& current_opening) {
  Keeper& k = *keeper_;
  FirewallNews news;
  std::unique_lock lock(k.mutex);
  k.wake_after(0ms);
  try {
    news.connections = k.connections.read(current_time().wall);
    news.links_changed = k.monitor.take_notices();
    if (news.links_changed || k.needs_repair) {
      LocalNetwork found = k.monitor.read();
      news.network_changed = found != k.network;
      news.moved = !found.is_same_place(k.network);
      k.set_network(std::move(found));
    }
    const nft::Changes changes = k.watcher.read();
    if (k.policy && (!changes.seen.empty() || changes.some_lost)) {
      lock.unlock();
      const std::optional<Opening> backed = current_opening();
      lock.lock();
      k.answer_changes(changes, backed, news);
    }
    if (k.policy && (k.needs_repair || news.network_changed)) k.commit(k.situation(), Keeper::Trust::committed);
    if (k.wants_sweep()) k.go_on_sweeping(lock);
  } catch (const std::exception& error) {
    if (!lock) lock.lock();
    news.failure = error.what();
    k.needs_repair = true;
    k.wake_after(repair_retry_delay);
  }
  news.warnings = std::exchange(k.warnings, {});
  return news;
}

FirewallStatus Firewall::inspect() const {
  Keeper& k = *keeper_;
  const std::scoped_lock inspecting(k.inspection.mutex);
  std::unique_lock lock(k.mutex);
  const uint64_t commits_before = k.table.commit_count();
  const auto policy = k.policy;
  lock.unlock();
  auto held = nft::read_back(k.inspection.socket, layout::table, nft::Depth::whole);
  if (!held) return {.problem = "the kernel has no table inet antidrift"};
  FirewallStatus status = summarise_table(*held, policy.get(), boot_time());

  lock.lock();
  nft::Depth depth = nft::Depth::whole;
  if (k.table.commit_count() != commits_before) {
    depth = nft::Depth::without_keys;
    held = nft::read_back(k.reader, layout::table, depth).value_or(nft::Ruleset());
  }
  status.problem = k.table.committed() ? nft::find_difference(*held, *k.table.committed(), depth).value_or("")
                                       : "no policy has been applied yet";
  status.intact = status.problem.empty();
  return status;
}

std::vector<Network> Firewall::guest_networks() const {
  const std::scoped_lock lock(keeper_->mutex);
  return keeper_->network.guests;
}

std::vector<uint32_t> Firewall::uplinks() const {
  const std::scoped_lock lock(keeper_->mutex);
  return keeper_->network.uplinks;
}

uint64_t Firewall::book_mark() const {
  const std::scoped_lock lock(keeper_->mutex);
  return keeper_->book.mark();
}

std::vector<DomainName> Firewall::forget_since(uint64_t mark) {
  Keeper& k = *keeper_;
  const std::scoped_lock lock(k.mutex);
  auto names = k.book.forget_since(mark);
  k.attempt([&] { k.journal.rewrite(k.book); });
  try {
    if (k.policy) k.commit(k.situation(), Keeper::Trust::committed);
  } catch (const std::system_error&) {
    k.needs_repair = true;
  }
  return names;
}

std::vector<Alias> Firewall::aliases() const {
  const std::scoped_lock lock(keeper_->mutex);
  std::vector<Alias> aliases;
  keeper_->book.aliases().for_each([&](NameView origin, NameView target) {
    aliases.push_back({DomainName(origin), DomainName(target)});
  });
  return aliases;
}

AddressFacts Firewall::describe(const AddressRule& destination) const {
  const std::scoped_lock lock(keeper_->mutex);
  if (!keeper_->policy) fail(Fault::unavailable, "no policy has been applied yet");
  return describe_destination(keeper_->situation(), destination);
}

void remove_table() {
  nft::Table(layout::table).remove();
  nft::Socket socket(NETLINK_NETFILTER);
  if (nft::read_back(socket, layout::table, nft::Depth::without_keys)) {
    fail(Fault::failed, "the table inet antidrift came back; stop antidrift-policyd first");
  }
  forget_dns_flows();
}

}  // namespace antidrift
