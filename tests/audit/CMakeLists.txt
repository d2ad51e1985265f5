find_package(rapidcheck REQUIRED)
antidrift_test(audit_test antidrift_audit antidrift_sandbox rapidcheck GTest::gtest_main)
add_dependencies(audit_test antidrift)
