#include "tests/agent/lab/activitywatch_server.h"

#include <cstdlib>

#include "policyd/json/mapping.h"
#include "policyd/system/clock.h"

namespace antidrift::lab {
namespace {

constexpr std::string_view buckets_url = "http://127.0.0.1:5600/api/0/buckets/";

std::string http_response(std::string_view status, std::string_view body) {
  return fmt::format("HTTP/1.0 {}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{}", status,
                     body.size(), body);
}

}  // namespace

ActivityWatchServer::ActivityWatchServer(const Host& host, const Screen& screen) : host_(host) {
  if (const char* program = std::getenv("ANTIDRIFT_TEST_AW_SERVER")) {
    real_.emplace(screen.start({program, "--port", "5600"}));
    await(program, [&] { return host.run({"curl", "--noproxy", "*", "--fail", std::string(buckets_url)}).ok(); });
    return;
  }
  reactor_.accept(listen_on(host, Transport::tcp, "127.0.0.1", 5600),
                  [this, request = std::string()](int peer) mutable {
                    if (!read_more(peer, request)) return false;
                    const size_t head = request.find("\r\n\r\n");
                    if (head == std::string::npos || (request.starts_with("POST") && request.size() == head + 4))
                      return true;
                    const auto words = split(request, " ");
                    send_text(peer, answer(words.at(0), words.at(1), request.substr(head + 4)));
                    return false;
                  });
  reactor_.start();
}

std::string ActivityWatchServer::answer(std::string_view verb, std::string_view path, const std::string& body) {
  const auto parts = split(path.substr(0, path.find('?')), "/");  // api, 0, buckets, ID, events
  if (parts.size() == 3) {
    std::vector<std::string> listed;
    listed.reserve(buckets_.size());
    for (const auto& [id, bucket] : buckets_) {
      listed.push_back(
          fmt::format(R"("{0}":{{"id":"{0}","type":"{1}","client":"test","hostname":"desk","data":{{}},)"
                      R"("events":null,"last_updated":null}})",
                      id, bucket.type));
    }
    return http_response("200 OK", "{" + join(listed, ",") + "}");
  }
  if (parts.size() == 4 && verb == "POST") {
    const bool is_new =
        buckets_.emplace(parts[3], Bucket{std::string(json::Document(body)["type"].as_string())}).second;
    return http_response(is_new ? "200 OK" : "304 Not Modified", "");
  }
  const auto bucket = parts.size() == 5 ? buckets_.find(parts[3]) : buckets_.end();
  if (bucket == buckets_.end()) return http_response("404 Not Found", R"({"message":"no such bucket"})");
  if (verb == "POST") bucket->second.latest = json::Document(body).root().items().back().text();
  return http_response("200 OK", "[" + bucket->second.latest + "]");
}

void ActivityWatchServer::report(const std::string& bucket, const std::string& type, const std::string& data,
                                 Duration ago) const {
  const auto post = [&](const std::string& path, const std::string& body) {
    host_.must({"curl", "--noproxy", "*", "--silent", "--show-error", "--fail", "--header",
                "Content-Type: application/json", "--data-binary", body, std::string(buckets_url) + path});
  };
  post(bucket, fmt::format(R"({{"type":"{}","client":"test","hostname":"desk"}})", type));
  // One of the two servers writes its times with microseconds and an offset.
  std::string began = format_timestamp(current_time().wall - ago);
  began.replace(began.size() - 1, 1, "000+00:00");
  post(bucket + "/events", fmt::format(R"([{{"timestamp":"{}","duration":0.0,"data":{}}}])", began, data));
}

void ActivityWatchServer::report_window(const std::string& app, const std::string& title) const {
  report("aw-watcher-window_desk", "currentwindow", fmt::format(R"({{"app":"{}","title":"{}"}})", app, title));
}

void ActivityWatchServer::report_presence(const std::string& status) const {
  report("aw-watcher-afk_desk", "afkstatus", fmt::format(R"({{"status":"{}"}})", status));
}

void ActivityWatchServer::report_tab(const std::string& url, const std::string& title) const {
  report("aw-watcher-web-firefox_desk", "web.tab.current",
         fmt::format(R"({{"url":"{}","title":"{}","audible":false,"incognito":false,"tabCount":2}})", url, title));
}

}  // namespace antidrift::lab
