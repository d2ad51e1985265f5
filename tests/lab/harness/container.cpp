#include "tests/lab/harness/container.h"

#include <fmt/core.h>

#include "tests/lab/harness/traffic.h"

namespace antidrift::lab {

Container::Container(const Host& workstation) {
  workstation.sysctl("net/ipv4/ip_forward", "1");
  workstation.sysctl("net/ipv6/conf/all/forwarding", "1");
  link({workstation, "veth0"},
       {*this, "eth0", {fmt::format("{}/16", container_address.v4), fmt::format("{}/64", container_address.v6)}});
  workstation.ip(
      fmt::format("link add name docker0 type bridge mcast_snooping 0\n"
                  "link set dev veth0 master docker0\n"
                  "link set dev docker0 up\n"
                  "address add {}/16 dev docker0\n"
                  "address add {}/64 dev docker0 nodad",
                  bridge_address.v4, bridge_address.v6));
  ip(fmt::format("route add default via {}\nroute add ::/0 via {}", bridge_address.v4, bridge_address.v6));
  set_resolv_conf(fmt::format("nameserver {}\n", upstream_address.v4));
  workstation.must({"nft", "-f", "-"},
                   {.input = fmt::format(R"(table inet containers {{
  chain published {{
    type nat hook prerouting priority dstnat
    iifname "eth0" meta l4proto {{ tcp, udp }} th dport {0} dnat ip to {1}:{3}
    iifname "eth0" meta l4proto {{ tcp, udp }} th dport {0} dnat ip6 to [{2}]:{3}
  }}
  chain outbound {{
    type nat hook postrouting priority srcnat
    iifname "docker0" oifname != "docker0" masquerade
  }}
}}
)",
                                         published_port, container_address.v4, container_address.v6, echo_port)});
}

}  // namespace antidrift::lab
