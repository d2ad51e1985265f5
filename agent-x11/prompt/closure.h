#pragma once

#include <gtk/gtk.h>

#include <utility>

namespace antidrift::prompt {

// Connects a closure to a GObject signal. `Arguments` are those that the signal has between the object and the
// data.
template <class... Arguments, class Handler>
void on(void* object, const char* signal, Handler handler) {
  const auto call = +[](void* /*object*/, Arguments... arguments, void* data) {
    return (*static_cast<Handler*>(data))(arguments...);
  };
  const auto release = [](void* data, GClosure* /*closure*/) { delete static_cast<Handler*>(data); };
  g_signal_connect_data(object, signal, reinterpret_cast<GCallback>(call), new Handler(std::move(handler)), release,
                        {});
}

}  // namespace antidrift::prompt
