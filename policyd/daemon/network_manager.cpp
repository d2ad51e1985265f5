#include "policyd/daemon/network_manager.h"

namespace antidrift {
namespace {

constexpr const char* network_manager_service = "org.freedesktop.NetworkManager";
constexpr const char* network_manager_path = "/org/freedesktop/NetworkManager";
constexpr const char* dns_manager_path = "/org/freedesktop/NetworkManager/DnsManager";
constexpr int64_t behind_a_portal = 2;  // NM_CONNECTIVITY_PORTAL

}  // namespace

NetworkManager::NetworkManager(SystemBus& bus, std::function<void()> on_dns_change, std::function<void()> on_portal)
    : bus_(bus), on_dns_change_(std::move(on_dns_change)) {
  bus.on_presence(network_manager_service, [this](bool present) { present ? refresh() : take(std::nullopt); });
  bus.on_signal({network_manager_service, dns_manager_path, properties_interface}, "PropertiesChanged",
                [this](json::Value /*arguments*/) { refresh(); });
  bus.on_signal({network_manager_service, network_manager_path, properties_interface}, "PropertiesChanged",
                [on_portal = std::move(on_portal)](json::Value arguments) {
                  const auto connectivity = arguments.items().at(1).find("Connectivity");
                  if (connectivity && connectivity->as_integer() == behind_a_portal) on_portal();
                });
}

void NetworkManager::refresh() {
  bus_.get_properties({network_manager_service, dns_manager_path, "org.freedesktop.NetworkManager.DnsManager"},
                      [this](std::optional<json::Value> dns) { take(dns); });
}

void NetworkManager::take(std::optional<json::Value> dns) {
  dns_ = dns ? std::optional(json::Document(dns->text())) : std::nullopt;
  on_dns_change_();
}

}  // namespace antidrift
