#include "policyd/system/sealed_block.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/stat.h>

namespace antidrift {
namespace {

constexpr std::string_view share_memory = "share memory with the resolver";

// As a deleter, it can be found again from the index's untyped owner.
struct BlockOwner {
  std::shared_ptr<SealedBlock> block;
  void operator()(const void* /*bytes*/) const {}
};

Descriptor sealed_after(const auto& fill) {
  Descriptor file(checked(memfd_create("antidrift", MFD_CLOEXEC | MFD_ALLOW_SEALING), share_memory));
  fill([&](std::string_view bytes) { write_all(file.get(), bytes, share_memory); });
  checked(fcntl(file.get(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL), share_memory);
  return file;
}

}  // namespace

Descriptor seal(std::string_view bytes) {
  return sealed_after([&](const auto& write) { write(bytes); });
}

NameIndex seal_index(NameIndex::Builder&& builder) {
  Descriptor file = sealed_after([&](const auto& write) { std::move(builder).write(write); });
  malloc_trim(0);  // a long list leaves megabytes of free heap behind
  return map_index(std::move(file));
}

SealedBlock::SealedBlock(Descriptor file) : file_(std::move(file)) {
  struct stat status {};
  checked(fstat(fd(), &status), share_memory);
  const auto size = static_cast<size_t>(status.st_size);
  const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd(), 0);
  if (start == MAP_FAILED) throw_errno(share_memory);
  bytes_ = {static_cast<const char*>(start), size};
}

SealedBlock::~SealedBlock() {
  munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

NameIndex map_index(Descriptor file) {
  const auto block = std::make_shared<SealedBlock>(std::move(file));
  return {block->bytes(), {block->bytes().data(), BlockOwner{block}}};
}

Descriptor file_of(const NameIndex& index) {
  const auto* owner = std::get_deleter<BlockOwner>(index.owner());
  if (owner == nullptr) return seal(index.bytes());
  return Descriptor(checked(fcntl(owner->block->fd(), F_DUPFD_CLOEXEC, 0), share_memory));
}

}  // namespace antidrift
