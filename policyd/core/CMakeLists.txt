antidrift_library(antidrift_core fmt::fmt PkgConfig::libidn2 PkgConfig::libpsl)
