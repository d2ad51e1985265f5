#include "nft/watcher.h"

#include <arpa/inet.h>
#include <linux/filter.h>
#include <linux/netfilter.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstddef>
#include <utility>

namespace antidrift::nft {

Watcher::Watcher(std::string table, uint32_t own_port_id) : table_(std::move(table)), socket_(NETLINK_NETFILTER) {
  // A filter's loads are big-endian.
  std::array<sock_filter, 4> steps{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(nlmsghdr, nlmsg_pid)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, htonl(own_port_id), 0, 1),
      BPF_STMT(BPF_RET | BPF_K, 0),
      BPF_STMT(BPF_RET | BPF_K, UINT32_MAX),
  }};
  const sock_fprog filter{steps.size(), steps.data()};
  if (setsockopt(fd(), SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter) < 0) {
    throw_error(errno, "watch the nftables table");
  }
  socket_.join(NFNLGRP_NFTABLES);
}

Changes Watcher::read() {
  Changes changes;
  changes.some_lost = !socket_.drain([&](const nlmsghdr& message) {
    const Attributes attributes(message, sizeof(nfgenmsg));
    const int type = NFNL_MSG_TYPE(message.nlmsg_type);
    if (type == NFT_MSG_NEWGEN) {  // the last notice of each transaction
      Change change = std::exchange(unfinished_, {});
      change.pid = ntohl(attributes.number<uint32_t>(NFTA_GEN_PROC_PID));
      change.process = attributes.text(NFTA_GEN_PROC_NAME);
      if (change.beyond_elements || !change.sets.empty()) changes.seen.push_back(std::move(change));
      return;
    }
    if (header_of<nfgenmsg>(message).nfgen_family != NFPROTO_INET || attributes.text(NFTA_TABLE_NAME) != table_)
      return;
    if (type == NFT_MSG_NEWSETELEM || type == NFT_MSG_DELSETELEM) {
      unfinished_.sets.emplace(attributes.text(NFTA_SET_ELEM_LIST_SET));
    } else {
      unfinished_.beyond_elements = true;
    }
  });
  if (changes.some_lost && (unfinished_.beyond_elements || !unfinished_.sets.empty())) {
    changes.seen.push_back(std::exchange(unfinished_, {}));
  }
  return changes;
}

}  // namespace antidrift::nft
