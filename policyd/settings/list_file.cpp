#include "policyd/settings/list_file.h"

#include <algorithm>
#include <utility>

#include "policyd/core/error.h"
#include "policyd/core/text.h"
#include "policyd/system/file.h"

namespace antidrift {
namespace {

// Each failure costs an exception, so a large file that is no list at all is refused early.
constexpr size_t max_skipped_lines = 50'000;
constexpr size_t max_list_line_size = size_t{1} << 20;

constexpr bool is_gap(char c) {
  return c == ' ' || c == '\t';
}

std::string_view take_word(std::string_view& line) {
  const auto word = line.substr(0, static_cast<size_t>(std::ranges::find_if(line, is_gap) - line.begin()));
  line = trim(line.substr(word.size()));
  return word;
}

std::string_view without_comment(std::string_view line) {
  if (line.empty() || line.front() == '!' || line.front() == ';' || line.starts_with("//") ||
      line.starts_with("[Adblock"))
    return {};
  const size_t mark = line.find('#');
  // In a filter list, example.com##.banner hides part of a page. It says nothing about the site.
  if (mark != std::string_view::npos && mark > 0 && !is_gap(line[mark - 1]) &&
      line.find('#', mark + 1) <= mark + 3) {
    invalid("{} filters part of a page, not a site", quote(line));
  }
  return trim(line.substr(0, mark));
}

// The lines that every hosts file starts with.
bool names_this_machine(std::string_view typed) {
  if (typed.empty() || std::string_view("lib0").find(ascii_lower(typed.front())) == std::string_view::npos)
    return false;
  const std::string name = ascii_lower(typed);
  return name == "localhost" || name == "localhost.localdomain" || name == "local" || name == "broadcasthost" ||
         name == "0.0.0.0" || (name.starts_with("ip6-") && name.find('.') == std::string::npos);
}

Rule listed_rule(std::string_view text) {
  Rule rule = Rule::parse(text);
  if (rule.bundle_rule() != nullptr) invalid("{} is a bundle; name it in the configuration instead", quote(text));
  // A list is someone else's work, and one careless line could open or shut everything.
  if (rule.is_wide()) {
    invalid("{} is too broad for a list; put it in the configuration itself", rule.text());
  }
  return rule;
}

std::string_view filtered_name(std::string_view line) {
  const size_t end = line.find('^');
  const auto options = end == std::string_view::npos ? std::string_view() : line.substr(end + 1);
  const auto name = line.substr(2, end - 2);
  if (!(options.empty() || options == "|" || options == "$important" || options == "$all") ||
      name.find('/') != std::string_view::npos) {
    invalid("{} filters some requests only, which cannot be done by name", quote(line));
  }
  return name;
}

// `number` is that of the last line read.
void read_lines(std::string_view text, const std::function<void(const Rule&)>& take, ListReport& report,
                size_t& number) {
  if (text.find('\0') != std::string_view::npos) invalid("it is not UTF-8 text; save it as UTF-8");
  const auto skip_on_error = [&](const auto& read) {
    try {
      read();
    } catch (const Error& error) {
      if (report.skipped++ < ListReport::max_listed) report.first_skipped.push_back({number, error.what()});
    }
  };
  const auto add = [&](std::string_view rule) {
    if (names_this_machine(rule)) return;
    take(listed_rule(rule));
    ++report.rules;
  };
  for_each_line(text, [&](std::string_view whole) {
    ++number;
    skip_on_error([&] {
      const std::string_view line = without_comment(trim(whole));
      if (line.empty()) return;
      if (line.starts_with("@@")) invalid("{} is an exception, and a list has none", quote(line));
      if (line.starts_with("||")) return add(filtered_name(line));
      std::string_view names = line;
      const auto first = take_word(names);
      if (names.empty() || !Address::read(first.substr(0, first.find('%')))) return add(line);
      while (!names.empty()) skip_on_error([&] { add(take_word(names)); });
    });
    if (report.skipped > max_skipped_lines) {
      invalid("over {} of its lines are not rules; the first is line {}: {}", max_skipped_lines,
              report.first_skipped[0].number, report.first_skipped[0].reason);
    }
  });
}

}  // namespace

ListReport read_list(std::string_view text, const std::function<void(const Rule&)>& take) {
  ListReport report;
  size_t number = 0;
  read_lines(text, take, report, number);
  return report;
}

ListReport read_list_file(const std::string& path, const std::function<void(const Rule&)>& take) {
  ListReport report;
  size_t number = 0;
  std::string unread;
  const auto take_block = [&](std::string_view block) {
    // A carriage return at the very end may be half of a line's ending.
    const size_t end = block.substr(0, block.size() - (block.ends_with('\r') ? 1 : 0)).find_last_of("\r\n") + 1;
    unread += block.substr(0, end);
    if (end > 0) read_lines(std::exchange(unread, {}), take, report, number);
    unread += block.substr(end);
    if (unread.size() > max_list_line_size)
      invalid("line {} is over a megabyte long, so this is no list", number + 1);
  };
  for_each_block(path, take_block);
  read_lines(unread, take, report, number);
  return report;
}

}  // namespace antidrift
