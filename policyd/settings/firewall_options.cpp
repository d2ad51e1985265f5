#include "policyd/settings/firewall_options.h"

#include "policyd/system/account.h"

namespace antidrift {

FirewallOptions firewall_options(const Settings& settings) {
  FirewallOptions options{.resolver_port = settings.resolver_port,
                          .resolver_uid = find_account(settings.resolver_user).uid,
                          .admin_delay = settings.limits.admin_delay,
                          .break_glass = settings.limits.break_glass,
                          .run_dir = settings.run_dir,
                          .state_dir = settings.state_dir};
  for (const auto& user : settings.exempt_users) options.exempt_uids.push_back(find_account(user).uid);
  return options;
}

}  // namespace antidrift
