antidrift_sources(sources)
add_executable(antidrift-soak ${sources})
target_link_libraries(antidrift-soak PRIVATE antidrift_desk antidrift_nft)
target_compile_options(antidrift-soak PRIVATE -O0)
set_target_properties(antidrift-soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/test-bin)
add_dependencies(antidrift-soak antidrift-web)

add_test(NAME LongSoak COMMAND antidrift-soak 30m)
set_tests_properties(LongSoak PROPERTIES TIMEOUT 7200)

set(ANTIDRIFT_SHORT_SOAK 30s CACHE STRING "The length of ShortSoak; in 30s it does everything once")
add_test(NAME ShortSoak COMMAND antidrift-soak ${ANTIDRIFT_SHORT_SOAK})
set_tests_properties(ShortSoak PROPERTIES TIMEOUT 1800)
