antidrift_library(antidrift_audit antidrift_chain antidrift_protocol PkgConfig::yaml-cpp Threads::Threads)
