#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "policyd/json/value.h"
#include "policyd/system/alarm.h"

struct sd_bus;
struct sd_bus_message;

namespace antidrift {

struct BusObject {
  const char* service;
  std::string path;
  const char* interface;
};

// policyd's one connection to the system bus. It connects once the bus is there, and again after a restart of it.
// A message's arguments arrive as a JSON list, with structs as lists and dictionaries as objects. Handlers run in
// pump().
class SystemBus {
 public:
  using Handler = std::function<void(json::Value)>;
  using Answer = std::function<void(std::optional<json::Value>)>;  // nothing if the call failed

  SystemBus();
  SystemBus(const SystemBus&) = delete;

  int fd() const { return poller_.get(); }
  void pump();

  // Subscribe before the first pump(). The subscription outlasts the connection.
  void on_signal(const BusObject& sender, const char* member, Handler handler);
  void on_presence(const char* service, std::function<void(bool present)> handler);

  // These start no service and wait for nothing. Without a bus, `answer` is never called.
  void call(const BusObject& object, const char* method, const char* argument, Answer answer);
  void get_properties(const BusObject& object, Answer answer);  // as one JSON object

  // The exception: it waits for the answer, for a quarter of a second at most.
  std::optional<json::Document> ask(const BusObject& object, const char* method, const char* argument = nullptr);

 private:
  using Message = std::unique_ptr<sd_bus_message, sd_bus_message* (*)(sd_bus_message*)>;
  struct Subscriber {
    std::string match;
    Handler handler;
    std::list<std::function<void()>>* due;
  };

  Message method_call(const BusObject& object, const char* method, const char* argument) const;
  void connect();
  void disconnect();
  void watch_connection();

  Descriptor poller_;  // stays the same while the connection's descriptor changes
  Alarm alarm_;
  Duration retry_delay_{0};
  std::list<Subscriber> subscribers_;
  std::multimap<std::string, std::function<void(bool)>> presences_;
  std::map<uint64_t, Answer> awaited_;    // by cookie
  std::list<std::function<void()>> due_;  // kept out of sd-bus's callbacks, which no exception may cross
  std::unique_ptr<sd_bus, sd_bus* (*)(sd_bus*)> bus_;
};

inline constexpr const char* properties_interface = "org.freedesktop.DBus.Properties";

}  // namespace antidrift
