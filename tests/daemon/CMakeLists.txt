antidrift_test(daemon_test antidrift_daemon GTest::gtest_main)
