antidrift_test(store_test antidrift_store GTest::gtest_main)
