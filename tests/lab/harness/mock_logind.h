#pragma once

#include <memory>
#include <string>

#include "tools/sandbox/host.h"

struct sd_bus;

namespace antidrift::lab {
using namespace sandbox;

// A private D-Bus on which this process has logind's name. It sends logind's signals and answers no calls.
class MockLogind {
 public:
  explicit MockLogind(const Host& host);

  // Makes this bus a program's system bus, as NAME=value.
  std::string environment() const { return "DBUS_SYSTEM_BUS_ADDRESS=" + address_; }

  void prepare_for_sleep(bool sleeping) const;

 private:
  std::string address_;
  Process daemon_;
  std::unique_ptr<sd_bus, sd_bus* (*)(sd_bus*)> bus_;
};

}  // namespace antidrift::lab
