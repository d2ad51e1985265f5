antidrift_library(antidrift_booted antidrift_lab)
target_compile_options(antidrift_booted PRIVATE -O0)

foreach(tree builder network-manager desktop)
  add_test(NAME LongSystemTree.${tree} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-tree ${tree})
  set_tests_properties(LongSystemTree.${tree} PROPERTIES FIXTURES_SETUP system_tree TIMEOUT 1800)
endforeach()

# Like antidrift_test, for tests that boot the system. Name their suites Long*.
function(antidrift_system_test name)
  set(extra_test_properties FIXTURES_REQUIRED system_tree TIMEOUT 3600)
  antidrift_test(${name} antidrift_booted antidrift_lab_main ${ARGN})
endfunction()
