#include "tests/system/workstation.h"

#include <fmt/core.h>

namespace antidrift::lab {

using namespace std::chrono_literals;

Prober::Prober(const Host& from)
    : thread_([this, &from](const std::stop_token& stop) {
        constexpr int most_tries = 200'000;
        for (; tries_ < most_tries && !stop.stop_requested(); ++tries_) {
          const char* address = tries_ % 2 == 0 ? feed.address.v4 : feed.address.v6;
          const Transport transport = tries_ % 4 < 2 ? Transport::tcp : Transport::udp;
          if (probe(from, address, transport, echo_port, 100ms) == Reach::open) ++leaks_;
          std::this_thread::sleep_for(2ms);
        }
      }) {}

int Prober::leaks() {
  const int enough = tries_ + 8;
  EXPECT_TRUE(eventually([&] { return tries_ >= enough; }));
  return leaks_.exchange(0);
}

Workstation::Workstation(const std::string& tree) : system(workstation, tree) {
  system.share(packages, "/packages");
  system.write("/etc/systemd/system/lab-network.service",
               fmt::format(R"([Unit]
After=network-pre.target
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=sh -ec 'ip link set eth0 up; ip address add {}/24 dev eth0; ip address add {}/64 dev eth0 nodad; \
  ip route add default via {}; ip route add ::/0 via {}'
ExecStop=sh -ec 'ip address flush dev eth0; ip link set eth0 down'
[Install]
WantedBy=multi-user.target
)",
                           workstation_address.v4, workstation_address.v6, router_address.v4, router_address.v6));
  unplug();
}

void Workstation::package(const std::string& version, const std::string& alter) const {
  const Outcome outcome =
      Process({"sh", "-ec", R"(cmake --install "$0" --prefix "$1/usr" --strip; (cd "$1/usr/bin"; eval "$2")
                           DEB_COMPRESSION=0 "$3/config/packaging/make-deb" "$1" "$4" "$5/$4.deb")",
               BUILD_FOLDER, scratch_folder(), alter, SOURCE_FOLDER, version, packages})
          .wait(10min);
  ASSERT_TRUE(outcome.ok()) << outcome;
}

void Workstation::install() {
  system.must("systemctl enable --now nftables lab-network; loginctl enable-linger alice");
  ASSERT_TRUE(comes_true("test -S /run/user/$UID/bus"));
  alice("sudo antidrift install --yes");
  alice(R"(sudo sed -i 's/^admin_delay.*/admin_delay = "3s"/' /etc/antidrift/antidrift.toml
           sudo antidrift reload; antidrift finish; antidrift review --outcome completed --lock)");
  prober.emplace(workstation);
}

void Workstation::commit() const {
  alice("antidrift start 'Fix the parser' --for 45m --allow work.example");
}

void Workstation::reboot() {
  system.power_off();
  workstation.must({"nft", "flush", "ruleset"});
  system.boot();
}

bool Workstation::comes_true(const std::string& script, const std::string& user) const {
  return eventually([&] { return system.run("export XDG_RUNTIME_DIR=/run/user/$UID; " + script, user).ok(); },
                    4 * patience);
}

bool Workstation::loads(const Site& site) const {
  return system.run(fmt::format("curl --silent --fail --max-time 10 http://{}/", site.name), "alice").ok();
}

}  // namespace antidrift::lab
