antidrift_library(antidrift_chain OpenSSL::Crypto)
