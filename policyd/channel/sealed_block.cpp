#include "policyd/channel/sealed_block.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace antidrift::channel {

Descriptor seal(std::string_view bytes) {
  constexpr std::string_view action = "share memory with the resolver";
  Descriptor file(checked(memfd_create("antidrift", MFD_CLOEXEC | MFD_ALLOW_SEALING), action));
  write_all(file.get(), bytes, action);
  checked(fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL), action);
  return file;
}

MappedBlock map_sealed(const Descriptor& file) {
  constexpr std::string_view action = "map shared memory";
  struct stat status {};
  checked(fstat(file.get(), &status), action);
  const auto size = static_cast<size_t>(status.st_size);
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED) throw_errno(action);
  return {{static_cast<const char*>(start), size}, {start, [size](void* block) { munmap(block, size); }}};
}

}  // namespace antidrift::channel
