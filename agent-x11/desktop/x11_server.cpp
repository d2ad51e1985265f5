#include "agent-x11/desktop/x11_server.h"

#include <xcb/randr.h>

#include <algorithm>
#include <cstring>

namespace antidrift::agent {
namespace {

bool has_extension(const XConnection& x, std::string_view name) {
  const auto asked = xcb_query_extension(x.get(), static_cast<uint16_t>(name.size()), name.data());
  const XReply<xcb_query_extension_reply_t> reply(xcb_query_extension_reply(x.get(), asked, nullptr));
  return reply && reply->present != 0;
}

}  // namespace

// The atom WL_SURFACE_ID would be no sign: KWin makes it on any server.
bool is_xwayland(const XConnection& x) {
  if (has_extension(x, "XWAYLAND")) return true;
  // Before 23.1 it has no such extension, and names its outputs after itself.
  if (!has_extension(x, "RANDR")) return false;
  const XReply<xcb_randr_get_screen_resources_current_reply_t> screen(xcb_randr_get_screen_resources_current_reply(
      x.get(), xcb_randr_get_screen_resources_current(x.get(), x.root), nullptr));
  if (!screen || screen->num_outputs == 0) return false;
  const xcb_randr_output_t first = *xcb_randr_get_screen_resources_current_outputs(screen.get());
  const XReply<xcb_randr_get_output_info_reply_t> output(xcb_randr_get_output_info_reply(
      x.get(), xcb_randr_get_output_info(x.get(), first, screen->config_timestamp), nullptr));
  if (!output) return false;
  const auto* name = reinterpret_cast<const char*>(xcb_randr_get_output_info_name(output.get()));
  return std::string_view(name, output->name_len).starts_with("XWAYLAND");
}

xcb_sync_counter_t idle_counter(const XConnection& x) {
  xcb_connection_t* connection = x.get();
  if (!has_extension(x, "SYNC")) return XCB_NONE;
  xcb_discard_reply(connection, xcb_sync_initialize(connection, 3, 1).sequence);
  const XReply<xcb_sync_list_system_counters_reply_t> reply(
      xcb_sync_list_system_counters_reply(connection, xcb_sync_list_system_counters(connection), nullptr));
  if (!reply) return XCB_NONE;
  // xcb's own iterator counts the padding of its C struct, which the wire does not have.
  constexpr size_t name_offset = 14;
  std::string_view rest(reinterpret_cast<const char*>(reply.get() + 1), size_t{reply->length} * 4);
  while (rest.size() >= sizeof(xcb_sync_systemcounter_t)) {
    xcb_sync_systemcounter_t counter;
    std::memcpy(&counter, rest.data(), sizeof counter);
    if (rest.substr(name_offset, counter.name_len) == "IDLETIME") return counter.counter;
    rest.remove_prefix(std::min(rest.size(), (name_offset + counter.name_len + 3) / 4 * 4));
  }
  return XCB_NONE;
}

}  // namespace antidrift::agent
