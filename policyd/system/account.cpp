#include "policyd/system/account.h"

#include <pwd.h>

#include "policyd/core/error.h"
#include "policyd/core/text.h"

namespace antidrift {

Account find_account(const std::string& name_or_uid) {
  const auto number = parse_number(name_or_uid);
  if (const passwd* entry = number ? getpwuid(*number) : getpwnam(name_or_uid.c_str()))
    return {entry->pw_uid, entry->pw_gid};
  if (!number)
    invalid("there is no account {}; create it, or name another in the configuration", quote(name_or_uid));
  return {*number, *number};
}

std::string account_name(uid_t uid) {
  const passwd* entry = getpwuid(uid);
  return entry != nullptr ? entry->pw_name : std::to_string(uid);
}

}  // namespace antidrift
