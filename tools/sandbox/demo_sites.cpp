#include "tools/sandbox/demo_sites.h"

#include <fmt/core.h>

namespace antidrift::sandbox {

std::optional<NameReply> demo_answer(const NameQuestion& question) {
  for (const auto& [name, address] : demo_sites) {
    if (!("." + question.name).ends_with(fmt::format(".{}", name))) continue;
    if (question.type != "A" && question.type != "AAAA") return NameReply{};
    const char* data = question.type == "A" ? address.v4 : address.v6;
    return NameReply{.answers = {fmt::format("{}. 300 {} {}", question.name, question.type, data)}};
  }
  return NameReply{.code = NameReply::Code::no_such_name};
}

}  // namespace antidrift::sandbox
