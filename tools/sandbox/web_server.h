#pragma once

#include <functional>
#include <string>

#include "tools/sandbox/reactor.h"

namespace antidrift::sandbox {

struct WebPage {
  std::string body;
  std::string type = "text/plain";
};

// "Welcome to SITE", whatever the path.
WebPage welcome_page(const std::string& site, const std::string& path);

// Serves demo sites over HTTP on every address of a host.
class WebServer {
 public:
  using Pages = std::function<WebPage(const std::string& site, const std::string& path)>;

  explicit WebServer(const Host& host, Pages pages = welcome_page, uint16_t port = 80);

 private:
  Reactor reactor_;
};

}  // namespace antidrift::sandbox
