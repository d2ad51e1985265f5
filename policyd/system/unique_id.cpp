#include "policyd/system/unique_id.h"

#include <sys/random.h>

#include <cstdint>

#include "policyd/system/clock.h"
#include "policyd/system/descriptor.h"

namespace antidrift {

std::string unique_id() {
  constexpr std::string_view digits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
  constexpr size_t time_digits = 10;
  std::string id(26, '0');
  checked(getrandom(&id[time_digits], id.size() - time_digits, 0), "draw random bytes");
  auto time = static_cast<uint64_t>(current_time().wall.time_since_epoch().count());
  for (size_t i = time_digits; i-- > 0; time >>= 5) id[i] = static_cast<char>(time & 31);
  for (char& digit : id) digit = digits[digit & 31];
  return id;
}

}  // namespace antidrift
