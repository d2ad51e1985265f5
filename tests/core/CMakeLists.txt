find_package(rapidcheck REQUIRED)
antidrift_test(core_test antidrift_core rapidcheck GTest::gtest_main)
