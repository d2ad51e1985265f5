add_executable(log-bench EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(log-bench PRIVATE antidrift_store antidrift_settings)
