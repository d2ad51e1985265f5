#include <gtest/gtest.h>

#include <iostream>

#include "tools/sandbox/isolation.h"

// No test can reach the machine's own network or firewall, even one that forgets to enter a host.
int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  try {
    if (!GTEST_FLAG_GET(list_tests)) antidrift::sandbox::isolate();
  } catch (const std::exception& error) {
    std::cerr << "These tests run only in namespaces of their own: " << error.what() << '\n';
    return 1;
  }
  return RUN_ALL_TESTS();
}
