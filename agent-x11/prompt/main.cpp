#include <glib-unix.h>
#include <sysexits.h>
#include <unistd.h>

#include <array>
#include <span>

#include "agent-x11/prompt/cover.h"
#include "policyd/system/embedded.h"

namespace antidrift {
std::span<const EmbeddedFile> prompt_style_files();
}

namespace antidrift::prompt {
namespace {

void apply_style() {
  const std::string_view css = prompt_style_files()[0].content;
  const std::unique_ptr<GtkCssProvider, decltype(&g_object_unref)> style(gtk_css_provider_new(), g_object_unref);
  gtk_css_provider_load_from_data(style.get(), css.data(), static_cast<gssize>(css.size()), nullptr);
  gtk_style_context_add_provider_for_screen(gdk_screen_get_default(), GTK_STYLE_PROVIDER(style.get()),
                                            GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

void send_answer(const agent::Answer& answer) {
  fmt::print("\n{}\n", json::to_text(answer));
  std::fflush(stdout);
  // These two are never refused, so they do not wait for the agent, which may itself be waiting for policyd.
  if (answer.choice == agent::Choice::back || answer.choice == agent::Choice::pass) ::_exit(EXIT_SUCCESS);
}

// Questions come on standard input, each in place of the last, and answers go to standard output.
class Prompt {
 public:
  void read_questions() {
    std::array<char, 4096> block;
    const ssize_t got = ::read(STDIN_FILENO, block.data(), block.size());
    if (got <= 0) ::_exit(EXIT_SUCCESS);
    received_.append(block.data(), static_cast<size_t>(got));
    for (size_t end = 0; (end = received_.find('\n')) != std::string::npos; received_.erase(0, end + 1)) {
      try {
        card.show(json::from_text<agent::Question>(received_.substr(0, end)));
      } catch (const Error& error) {
        fmt::print(stderr, "antidrift-prompt: {}. It takes its questions from antidrift-agent.\n", error.what());
        ::_exit(EX_DATAERR);
      }
      if (!cover_) cover_.emplace(card).spread();
    }
  }

  Card card{send_answer};

 private:
  std::optional<Cover> cover_;
  std::string received_;
};

}  // namespace
}  // namespace antidrift::prompt

int main() {
  using antidrift::prompt::Prompt;
  g_setenv("GTK_THEME", "Adwaita:dark", TRUE);
  // Looking for OpenGL would take most of the time before the first frame.
  g_setenv("GDK_GL", "disable", TRUE);
  g_set_prgname("antidrift-prompt");
  if (gtk_init_check(nullptr, nullptr) == FALSE) {
    fmt::print(stderr, "antidrift-prompt: cannot open the display\n");
    return EX_UNAVAILABLE;
  }
  antidrift::prompt::apply_style();
  Prompt prompt;
  g_unix_fd_add(
      STDIN_FILENO, GIOCondition(G_IO_IN | G_IO_HUP),
      [](int, GIOCondition, void* self) -> gboolean {
        static_cast<Prompt*>(self)->read_questions();
        return G_SOURCE_CONTINUE;
      },
      &prompt);
  g_timeout_add_seconds(
      1,
      [](void* self) -> gboolean {
        static_cast<Prompt*>(self)->card.show_time_left();
        return G_SOURCE_CONTINUE;
      },
      &prompt);
  gtk_main();
}
