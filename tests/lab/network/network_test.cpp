#include <gmock/gmock.h>

#include "policyd/system/file.h"
#include "tests/lab/harness/container.h"
#include "tests/lab/harness/lab.h"
#include "tools/sandbox/name_server.h"

// A test that finds something blocked means little unless the bare lab lets it through.
namespace antidrift::lab {
namespace {

using testing::ElementsAre;

TEST(BareLab, LoadsSitesByNameInBothFamilies) {
  const Lab lab;
  EXPECT_THAT(dig(lab.workstation, {"www.work.example", "AAAA"}).answers, ElementsAre(work.address.v6));
  EXPECT_EQ(dig(lab.workstation, {"absent.example", std::string("@") + upstream_address.v6}).status, "NXDOMAIN");
  for (const char* family : {"-4", "-6"}) {
    EXPECT_EQ(fetch(lab.workstation, feed.name, {family}).output, "Welcome to feed.example\n");
  }
}

TEST(BareLab, TellsOpenRefusedAndSilentApart) {
  const Lab lab;
  lab.internet.must(
      {"nft", "add table inet t; add chain inet t c { type filter hook input priority 0; th dport 9 drop; }"});
  for (const char* address : {feed.address.v4, feed.address.v6, router_address.v4, router_address.v6}) {
    for (const Transport transport : {Transport::tcp, Transport::udp}) {
      EXPECT_EQ(probe(lab.workstation, address, transport), Reach::open) << address;
      EXPECT_EQ(probe(lab.workstation, address, transport, 8), Reach::refused) << address;
      EXPECT_EQ(probe(lab.workstation, address, transport, 9, Wait(20)), Reach::silent) << address;
      EXPECT_EQ(Flow(lab.workstation, transport, address).listen(), Reach::open) << address;
    }
  }
}

TEST(BareLab, ForwardsToAndFromAContainer) {
  const Lab lab;
  const Container container(lab.workstation);
  const EchoServer service(container);
  for (const char* family : {"-4", "-6"}) EXPECT_EQ(fetch(container, work.name, {family}).code, 0);
  for (const char* address : {workstation_address.v4, workstation_address.v6}) {
    EXPECT_EQ(probe(lab.internet, address, Transport::tcp, Container::published_port), Reach::open);
  }
}

TEST(BareLab, AnswersFromAScript) {
  const Network network;
  const NameServer server(network.internet, upstream_address.v4, [](const NameQuestion& question) {
    return NameReply{.answers = {question.name + ". 60 TXT " + question.type}};
  });
  EXPECT_THAT(dig(network.workstation, {"Any.Example", "TXT"}).answers, ElementsAre("\"TXT\""));
}

TEST(BareLab, GivesEachHostItsOwnResolvConf) {
  const std::string before = read_file_if_present("/etc/resolv.conf").value_or("");
  const Host one;
  const Host other;
  one.set_resolv_conf("nameserver 192.0.2.1\n");
  EXPECT_EQ(one.inside([] { return read_file("/etc/resolv.conf"); }), "nameserver 192.0.2.1\n");
  EXPECT_EQ(other.must({"cat", "/etc/resolv.conf"}), "");
  EXPECT_EQ(read_file_if_present("/etc/resolv.conf").value_or(""), before);
}

}  // namespace
}  // namespace antidrift::lab
