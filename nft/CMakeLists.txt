antidrift_library(antidrift_nft PkgConfig::libmnl PkgConfig::libnftnl)
