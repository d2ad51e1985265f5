add_executable(snapshot-bench EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(snapshot-bench PRIVATE antidrift_audit antidrift_sandbox)
add_dependencies(snapshot-bench antidrift)
