antidrift_library(antidrift_desk antidrift_lab antidrift_desktop)
target_compile_options(antidrift_desk PRIVATE -O0)
add_dependencies(antidrift_desk antidrift antidrift-policyd antidrift-resolver antidrift-agent antidrift-prompt
                 antidrift-test-window)
