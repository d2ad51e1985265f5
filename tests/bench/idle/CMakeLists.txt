add_executable(idle-bench EXCLUDE_FROM_ALL main.cpp ../history/years.cpp)
target_link_libraries(idle-bench PRIVATE antidrift_desk antidrift_lab antidrift_store antidrift_settings)
add_dependencies(idle-bench antidrift-web)
