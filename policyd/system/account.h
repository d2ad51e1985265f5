#pragma once

#include <sys/types.h>

#include <string>

namespace antidrift {

struct Account {
  uid_t uid = 0;
  gid_t gid = 0;
};

// By name or by number. A number needs no entry in the user database, and is then its own group.
Account find_account(const std::string& name_or_uid);

// The number, if it has no name.
std::string account_name(uid_t uid);

}  // namespace antidrift
