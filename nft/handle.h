#pragma once

#include <memory>
#include <new>

namespace antidrift::nft {

// Takes a libnftnl object from its _alloc function, to be given to its _free function.
template <class Object>
auto own(Object* object, void (*release)(const Object*)) {
  if (object == nullptr) throw std::bad_alloc();
  return std::unique_ptr<Object, void (*)(const Object*)>(object, release);
}

}  // namespace antidrift::nft
