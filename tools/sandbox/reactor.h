#pragma once

#include <functional>
#include <map>
#include <thread>

#include "policyd/system/descriptor.h"
#include "tools/sandbox/socket.h"

namespace antidrift::sandbox {

// The thread of a small server. Add its sockets and timers, then start(); after that, only handlers may add more.
class Reactor {
 public:
  // Called when the descriptor is readable. Returning false closes it.
  using Handler = std::function<bool(int fd)>;

  Reactor();
  ~Reactor();

  void watch(Descriptor descriptor, Handler handler);
  // Each connection gets a copy of `handler`.
  void accept(Descriptor listener, Handler handler);
  void every(Wait interval, std::function<void()> action);
  void start();

 private:
  void serve();

  Descriptor stop_;
  std::map<int, std::pair<Descriptor, Handler>> watched_;
  std::thread thread_;
};

// Appends what has arrived on a connection. False once it is closed or broken.
bool read_more(int connection, std::string& received);
// False if the connection is broken.
bool send_text(int connection, std::string_view text);

}  // namespace antidrift::sandbox
