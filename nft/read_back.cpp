#include "nft/read_back.h"

#include <endian.h>
#include <libnftnl/expr.h>
#include <libnftnl/rule.h>
#include <linux/netfilter.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>

#include <algorithm>

#include "nft/handle.h"

namespace antidrift::nft {
namespace {

constexpr std::string_view reading = "read the nftables table";
constexpr uint16_t expression_attribute_limit = 16;

Request request_about(const std::string& table, uint8_t type, uint16_t flags) {
  Request request(NFNL_SUBSYS_NFTABLES, type, flags, NFPROTO_INET);
  mnl_attr_put_strz(request.get(), NFTA_TABLE_NAME, table.c_str());
  return request;
}

Attributes attributes_of(const nlmsghdr& message) {
  return {message, sizeof(nfgenmsg)};
}

std::optional<Hook> hook_of(const Attributes& chain) {
  if (chain.bytes(NFTA_CHAIN_HOOK).empty()) return std::nullopt;
  const Attributes hook = chain.nested(NFTA_CHAIN_HOOK);
  return Hook{std::string(chain.text(NFTA_CHAIN_TYPE)), hook.be32(NFTA_HOOK_HOOKNUM),
              static_cast<int32_t>(hook.be32(NFTA_HOOK_PRIORITY)), chain.be32(NFTA_CHAIN_POLICY) == NF_ACCEPT};
}

int copy_expression(nftnl_expr* held, void* rule) {
  Expression& expression = static_cast<Rule*>(rule)->expressions.emplace_back();
  expression.kind = nftnl_expr_get_str(held, NFTNL_EXPR_NAME);
  for (uint16_t type = NFTNL_EXPR_BASE; type < expression_attribute_limit; ++type) {
    uint32_t size = 0;
    if (const void* value = nftnl_expr_get(held, type, &size)) {
      expression.attributes[type].assign(static_cast<const char*>(value), size);
    }
  }
  return 0;
}

// One that libnftnl cannot parse comes back empty, and so is none of ours.
Rule rule_of(const nlmsghdr& message) {
  Rule rule;
  const auto held = own(nftnl_rule_alloc(), nftnl_rule_free);
  if (nftnl_rule_nlmsg_parse(&message, held.get()) < 0) return rule;
  nftnl_expr_foreach(held.get(), copy_expression, &rule);
  // A byte for the type, zero for a comment; a byte for the size; the text and its terminator.
  const Bytes data = attributes_of(message).bytes(NFTA_RULE_USERDATA);
  if (data.size() > 2 && data[0] == 0)
    rule.comment.assign(data.begin() + 2, std::find(data.begin() + 2, data.end(), 0));
  return rule;
}

Set::Kind kind_of(uint32_t flags) {
  if ((flags & NFT_SET_TIMEOUT) != 0) return Set::Kind::timers;
  return (flags & NFT_SET_INTERVAL) != 0 ? Set::Kind::ranges : Set::Kind::keys;
}

void take_element(Set& set, const Attributes& element) {
  const Key key(element.nested(NFTA_SET_ELEM_KEY).bytes(NFTA_DATA_VALUE));
  if (set.kind == Set::Kind::keys) {
    set.keys.insert(key);
  } else if (set.kind == Set::Kind::ranges) {
    set.bounds.push_back(key);
  } else if (element.bytes(NFTA_SET_ELEM_EXPIRATION).empty()) {
    set.timers[key.number()] = std::chrono::years(100);  // it never runs out
  } else if (const uint64_t left = be64toh(element.number<uint64_t>(NFTA_SET_ELEM_EXPIRATION))) {
    set.timers[key.number()] = std::chrono::milliseconds(left);
  }
}

void read_elements(Socket& socket, const std::string& table, const std::string& name, Set& set) {
  Request request = request_about(table, NFT_MSG_GETSETELEM, NLM_F_DUMP);
  mnl_attr_put_strz(request.get(), NFTA_SET_ELEM_LIST_SET, name.c_str());
  socket.ask(request, reading, [&](const nlmsghdr& message) {
    attributes_of(message).nested(NFTA_SET_ELEM_LIST_ELEMENTS).for_each([&](uint16_t /*type*/, Bytes element) {
      take_element(set, Attributes(element));
    });
  });
  std::ranges::sort(set.bounds);
}

}  // namespace

std::optional<Ruleset> read_back(Socket& socket, const std::string& table, Depth depth) {
  const auto each = [&](uint8_t type, uint16_t flags, const auto& visit) {
    Request request = request_about(table, type, flags);
    return socket.ask(request, reading, [&](const nlmsghdr& message) {
      // A dump of chains has those of every table.
      if (attributes_of(message).text(NFTA_TABLE_NAME) == table) visit(message, attributes_of(message));
    });
  };

  Ruleset held;
  const bool present = each(NFT_MSG_GETTABLE, NLM_F_ACK, [&](const nlmsghdr& /*message*/, const Attributes& found) {
    held.flags = found.be32(NFTA_TABLE_FLAGS);
  });
  if (!present) return std::nullopt;
  each(NFT_MSG_GETCHAIN, NLM_F_DUMP, [&](const nlmsghdr& /*message*/, const Attributes& chain) {
    held.chains[std::string(chain.text(NFTA_CHAIN_NAME))].hook = hook_of(chain);
  });
  each(NFT_MSG_GETRULE, NLM_F_DUMP, [&](const nlmsghdr& message, const Attributes& rule) {
    held.chains[std::string(rule.text(NFTA_RULE_CHAIN))].rules.push_back(rule_of(message));
  });
  each(NFT_MSG_GETSET, NLM_F_DUMP, [&](const nlmsghdr& /*message*/, const Attributes& set) {
    held.sets[std::string(set.text(NFTA_SET_NAME))] = {KeyType(set.be32(NFTA_SET_KEY_TYPE)),
                                                       kind_of(set.be32(NFTA_SET_FLAGS))};
  });
  for (auto& [name, set] : held.sets) {
    if (depth == Depth::whole || set.kind == Set::Kind::timers) read_elements(socket, table, name, set);
  }
  return held;
}

}  // namespace antidrift::nft
