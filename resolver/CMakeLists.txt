antidrift_library(antidrift_resolver antidrift_channel PkgConfig::ldns PkgConfig::libcares OpenSSL::SSL)
# Newer c-ares deprecates ares_send, for which the older has no substitute.
target_compile_definitions(antidrift_resolver PUBLIC CARES_NO_DEPRECATED)
antidrift_program(antidrift-resolver antidrift_resolver)
