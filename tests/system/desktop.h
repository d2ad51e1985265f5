#pragma once

#include "tests/system/workstation.h"

namespace antidrift::lab {

// A workstation on which alice is logged in to Openbox, with Chromium and ssh. She has an account and a git
// repository, `parser.git`, on every demo site. The package is there, but nothing is enforced yet.
struct Desktop : Workstation {
  Desktop();
  ~Desktop() override;

  // Types a command in her terminal, and gives all that it printed. Only says() minds the exit code.
  Outcome types(const std::string& command) const;
  std::string says(const std::string& command) const;

  // Whether the window with focus comes to have this in its title.
  bool focus_reaches(const std::string& title) const;

  BootedSystem server;
};

}  // namespace antidrift::lab
