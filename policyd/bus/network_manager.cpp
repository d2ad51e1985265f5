#include "policyd/bus/network_manager.h"

namespace antidrift {
namespace {

constexpr const char* network_manager_service = "org.freedesktop.NetworkManager";
constexpr const char* network_manager_path = "/org/freedesktop/NetworkManager";
constexpr const char* dns_manager_path = "/org/freedesktop/NetworkManager/DnsManager";
constexpr int64_t behind_a_portal = 2;  // NM_CONNECTIVITY_PORTAL

}  // namespace

NetworkManager::NetworkManager(SystemBus& bus, std::function<void()> on_dns_change)
    : bus_(bus), on_dns_change_(std::move(on_dns_change)) {
  bus.on_presence(network_manager_service, [this](bool present) { present ? refresh() : take(std::nullopt); });
  bus.on_signal({network_manager_service, dns_manager_path, properties_interface}, "PropertiesChanged",
                [this](json::Value /*arguments*/) { refresh(); });
}

void NetworkManager::refresh() {
  bus_.get_properties({network_manager_service, dns_manager_path, "org.freedesktop.NetworkManager.DnsManager"},
                      [this](std::optional<json::Value> dns) { take(dns); });
}

void NetworkManager::take(std::optional<json::Value> dns) {
  dns_ = dns ? std::optional(json::Document(dns->text())) : std::nullopt;
  on_dns_change_();
}

void follow_connectivity(SystemBus& bus, const std::function<void(bool)>& tell) {
  const auto read = [tell](std::optional<json::Value> properties) {
    const auto connectivity = properties ? properties->find("Connectivity") : std::nullopt;
    if (connectivity) tell(connectivity->as_integer() == behind_a_portal);
  };
  bus.on_presence(network_manager_service, [&bus, tell, read](bool present) {
    present ? bus.get_properties({network_manager_service, network_manager_path, network_manager_service}, read)
            : tell(false);
  });
  bus.on_signal({network_manager_service, network_manager_path, properties_interface}, "PropertiesChanged",
                [read](json::Value arguments) { read(arguments.items().at(1)); });
}

}  // namespace antidrift
