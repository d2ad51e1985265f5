antidrift_library(antidrift_lab antidrift_sandbox PkgConfig::libsystemd)
target_compile_options(antidrift_lab PRIVATE -O0)

# The main() of every test program that touches a network. Link it in place of GTest::gtest_main.
add_library(antidrift_lab_main STATIC main.cpp)
target_link_libraries(antidrift_lab_main PUBLIC antidrift_lab GTest::gtest)
