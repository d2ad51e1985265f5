#include "policyd/firewall/conntrack.h"

#include <arpa/inet.h>
#include <linux/netfilter/nf_conntrack_common.h>
#include <linux/netfilter/nfnetlink.h>
#include <linux/netfilter/nfnetlink_conntrack.h>

#include "nft/netlink.h"
#include "policyd/firewall/firewall.h"
#include "policyd/firewall/layout.h"

namespace antidrift {
namespace {

void for_each_flow(nft::Socket& socket, const std::function<void(uint8_t family, const nft::Attributes&)>& visit) {
  nft::Request request(NFNL_SUBSYS_CTNETLINK, IPCTNL_MSG_CT_GET, NLM_F_DUMP, AF_UNSPEC);
  socket.ask(request, "list the tracked connections", [&](const nlmsghdr& message) {
    visit(nft::header_of<nfgenmsg>(message).nfgen_family, {message, sizeof(nfgenmsg)});
  });
}

void forget_flows_to_port_53(uint32_t spared_status) {
  nft::Socket socket(NETLINK_NETFILTER);
  std::vector<std::pair<uint8_t, std::vector<uint8_t>>> doomed;
  for_each_flow(socket, [&](uint8_t family, const nft::Attributes& flow) {
    const nft::Attributes tuple = flow.nested(CTA_TUPLE_ORIG);
    if (ntohs(tuple.nested(CTA_TUPLE_PROTO).number<uint16_t>(CTA_PROTO_DST_PORT)) != 53) return;
    const bool never_redirected =
        !tuple.bytes(CTA_TUPLE_ZONE).empty() || (flow.be32(CTA_MARK) & layout::passed_bit) != 0;
    if (never_redirected || (flow.be32(CTA_STATUS) & spared_status) != 0) return;
    const nft::Bytes bytes = flow.bytes(CTA_TUPLE_ORIG);
    doomed.emplace_back(family, std::vector(bytes.begin(), bytes.end()));
  });
  for (const auto& [family, tuple] : doomed) {
    nft::Request request(NFNL_SUBSYS_CTNETLINK, IPCTNL_MSG_CT_DELETE, NLM_F_ACK, family);
    mnl_attr_put(request.get(), CTA_TUPLE_ORIG | NLA_F_NESTED, tuple.size(), tuple.data());
    socket.ask(request, "forget a DNS flow");
  }
}

}  // namespace

AddressSet addresses_in_use() {
  AddressSet addresses;
  nft::Socket socket(NETLINK_NETFILTER);
  for_each_flow(socket, [&](uint8_t /*family*/, const nft::Attributes& flow) {
    flow.nested(CTA_TUPLE_ORIG).nested(CTA_TUPLE_IP).for_each([&](uint16_t /*type*/, nft::Bytes address) {
      addresses.emplace(address);
    });
  });
  return addresses;
}

void forget_dns_flows() {
  forget_flows_to_port_53(0);
}

void forget_unredirected_dns_flows() {
  forget_flows_to_port_53(IPS_DST_NAT);
}

}  // namespace antidrift
