#pragma once

#include <gtk/gtk.h>

#include <functional>

#include "agent-x11/judge/question.h"

namespace antidrift::prompt {

// The words and the controls. It outlives the windows, which come and go with the monitors.
class Card {
 public:
  explicit Card(std::function<void(const agent::Answer&)> answered);

  GtkWidget* widget() const { return frame_.get(); }
  const agent::Question& question() const { return question_; }

  void show(const agent::Question& question);
  void show_time_left();

  // True if the key is one of the card's own.
  bool take_key(const GdkEventKey& key);

 private:
  GtkWidget* make_back_button();
  GtkWidget* make_stay_section();
  void show_offers();
  void choose(agent::Choice choice);

  std::function<void(const agent::Answer&)> answered_;
  agent::Question question_;
  Duration length_ = 10min;
  bool composing_ = false;  // an input method holds text that is not final
  std::unique_ptr<GtkWidget, decltype(&g_object_unref)> frame_;
  GtkWidget* lead_;
  GtkWidget* headline_;
  GtkWidget* detail_;
  GtkWidget* time_;
  GtkWidget* back_ = nullptr;
  GtkWidget* stay_ = nullptr;
  GtkWidget* ask_ = nullptr;
  GtkWidget* reason_ = nullptr;
  GtkWidget* offers_ = nullptr;
  GtkWidget* trouble_;
};

// A wrapping label of plain text, with a class from prompt.css.
GtkWidget* make_label(const char* style, const std::string& text = "");

}  // namespace antidrift::prompt
