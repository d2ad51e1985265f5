#include "policyd/bus/bus_json.h"

#include <systemd/sd-bus.h>

#include "policyd/json/writer.h"

namespace antidrift {
namespace {

template <class Basic>
Basic read_basic(sd_bus_message* message, char type) {
  Basic value{};
  sd_bus_message_read_basic(message, type, static_cast<void*>(&value));
  return value;
}

void write_basic(json::Writer& out, sd_bus_message* message, char type) {
  switch (type) {
    case SD_BUS_TYPE_STRING:
    case SD_BUS_TYPE_OBJECT_PATH:
    case SD_BUS_TYPE_SIGNATURE: {
      const char* text = read_basic<const char*>(message, type);
      return out.string(text != nullptr ? text : "");
    }
    case SD_BUS_TYPE_BOOLEAN:
      return out.boolean(read_basic<int>(message, type) != 0);
    case SD_BUS_TYPE_BYTE:
      return out.integer(read_basic<uint8_t>(message, type));
    case SD_BUS_TYPE_INT16:
      return out.integer(read_basic<int16_t>(message, type));
    case SD_BUS_TYPE_UINT16:
      return out.integer(read_basic<uint16_t>(message, type));
    case SD_BUS_TYPE_INT32:
      return out.integer(read_basic<int32_t>(message, type));
    case SD_BUS_TYPE_UINT32:
      return out.integer(read_basic<uint32_t>(message, type));
    case SD_BUS_TYPE_INT64:
    case SD_BUS_TYPE_UINT64:
      return out.integer(read_basic<int64_t>(message, type));
    default:
      sd_bus_message_skip(message, nullptr);
      return out.null();
  }
}

// D-Bus bounds the depth.
void write_values(json::Writer& out, sd_bus_message* message, bool in_object) {
  char type = 0;
  const char* inner = nullptr;
  while (sd_bus_message_peek_type(message, &type, &inner) > 0) {
    if (inner == nullptr) {
      write_basic(out, message, type);
      continue;
    }
    const bool object = type == SD_BUS_TYPE_ARRAY && std::string_view(inner).starts_with("{s");
    const bool list = !object && !in_object && type != SD_BUS_TYPE_VARIANT;
    if (sd_bus_message_enter_container(message, type, inner) <= 0) return;
    if (object) out.begin_object();
    if (list) out.begin_list();
    if (in_object) out.key(read_basic<const char*>(message, SD_BUS_TYPE_STRING));
    write_values(out, message, object);
    if (object) out.end_object();
    if (list) out.end_list();
    sd_bus_message_exit_container(message);
  }
}

}  // namespace

std::string arguments_as_json(sd_bus_message* message) {
  json::Writer out;
  out.begin_list();
  write_values(out, message, false);
  out.end_list();
  return out.text();
}

}  // namespace antidrift
