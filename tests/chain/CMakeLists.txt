antidrift_test(chain_test antidrift_chain GTest::gtest_main)
