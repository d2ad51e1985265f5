antidrift_library(antidrift_daemon antidrift_store antidrift_settings antidrift_firewall antidrift_supervisor Boost::headers
                  PkgConfig::libsystemd PkgConfig::libcap)
antidrift_program(antidrift-policyd antidrift_daemon)
