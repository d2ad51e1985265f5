add_executable(desktop-bench EXCLUDE_FROM_ALL main.cpp ../figures.cpp)
target_link_libraries(desktop-bench PRIVATE antidrift_desk)
