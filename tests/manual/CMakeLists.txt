antidrift_test(manual_tests antidrift_lab_main antidrift_settings)
add_dependencies(manual_tests antidrift antidrift-policyd antidrift-resolver antidrift-web)
target_compile_definitions(manual_tests PRIVATE SOURCE_FOLDER="${CMAKE_SOURCE_DIR}" BUILD_FOLDER="${CMAKE_BINARY_DIR}")
