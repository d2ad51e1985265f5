antidrift_sources(sources)
add_executable(history-bench EXCLUDE_FROM_ALL ${sources} ../figures.cpp)
target_link_libraries(history-bench PRIVATE antidrift_lab antidrift_store antidrift_settings)
add_dependencies(history-bench antidrift antidrift-policyd antidrift-resolver)
