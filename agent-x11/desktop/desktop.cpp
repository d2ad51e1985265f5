#include "agent-x11/desktop/desktop.h"

#include <cstdlib>

namespace antidrift::agent {
namespace {

class BlindDesktop final : public Desktop {
 public:
  explicit BlindDesktop(std::string why) : why_(std::move(why)) {}

  WindowSource source() const override { return WindowSource::none; }
  std::string problem() const override { return why_; }
  int fd() const override { return -1; }
  News pump() override { return News::none; }
  std::optional<Window> focused() override { return std::nullopt; }
  bool switching() override { return false; }
  Presence presence() const override { return Presence::here; }
  void set_idle_limit(Duration /*limit*/) override {}
  void minimise(WindowId /*window*/) override {}
  bool activate(WindowId /*window*/) override { return false; }

 private:
  std::string why_;
};

}  // namespace

std::unique_ptr<Desktop> open_desktop() {
  const char* wayland = std::getenv("WAYLAND_DISPLAY");
  try {
    return wayland != nullptr && *wayland != '\0' ? open_wlroots() : open_x11();
  } catch (const Error& error) {
    if (error.fault() != Fault::refused) throw;
    return std::make_unique<BlindDesktop>(error.what());
  }
}

}  // namespace antidrift::agent
