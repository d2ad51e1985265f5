#pragma once

#include <string>

#include "policyd/firewall/book.h"
#include "policyd/system/descriptor.h"

namespace antidrift {

// A copy of the book that outlives the process, though not a power cut. Each record has its own marker and
// checksum, so damage costs only the records that it touches. Failures are std::system_error.
class Journal {
 public:
  explicit Journal(std::string folder);

  void read_into(Book& book) const;
  void add(const Fact& fact);

  // Appends what was added, with one write. The first call, and one that finds the file much larger than the book,
  // writes the book out afresh.
  void save(const Book& book);

 private:
  std::string path() const { return folder_ + "/book"; }
  void rewrite(const Book& book);

  std::string folder_;
  Descriptor file_;
  std::string unsaved_;
  size_t room_ = 0;  // how much more may be appended
};

}  // namespace antidrift
