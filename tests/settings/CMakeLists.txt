antidrift_test(settings_test antidrift_settings GTest::gtest_main)
antidrift_subfolders()
