#pragma once

#include "agent-x11/judge/question.h"
#include "policyd/system/descriptor.h"

namespace antidrift::agent {

// Keeps antidrift-prompt running while there is a question, and starts it again if it ends without an answer.
class PromptProcess {
 public:
  PromptProcess() = default;
  PromptProcess(const PromptProcess&) = delete;
  PromptProcess& operator=(const PromptProcess&) = delete;
  ~PromptProcess() { dismiss(); }

  void ask(const Question& question, Deadline now);
  // Shows why the answer was not taken, and waits for another.
  void refuse(const std::string& why);
  void dismiss();

  // Call pump() when fd() is readable, and at next_start().
  int fd() const { return channel_.get(); }
  std::optional<Answer> pump(Deadline now);
  std::optional<Deadline> next_start() const;

  std::string problem() const;

 private:
  void start(Deadline now);
  void stop();
  void lost(const std::string& how, Deadline now);
  void send(const Question& question);

  std::optional<Question> question_;
  Descriptor channel_;
  Descriptor process_;
  std::string received_;
  Deadline next_start_;
  int failures_ = 0;  // since it was last answered
  std::string failure_;
};

}  // namespace antidrift::agent
