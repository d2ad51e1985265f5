antidrift_library(antidrift_sandbox antidrift_system antidrift_json PkgConfig::ldns Threads::Threads)
