# Defines `std::span<const EmbeddedFile> antidrift::<function>()` in a target, over the files that the remaining
# arguments name or match. The assembler reads them, so a large one costs no compile time.
function(antidrift_embed target function)
  set(files)
  foreach(argument ${ARGN})
    if(argument MATCHES "\\*")
      file(GLOB argument CONFIGURE_DEPENDS ${argument})
    endif()
    list(APPEND files ${argument})
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${files}" -DOUTPUT=${source} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(text "#include <span>\n#include \"policyd/system/embedded.h\"\n")
  set(entries)
  set(index 0)
  foreach(path ${FILES})
    cmake_path(GET path FILENAME name)
    file(SIZE ${path} size)
    set(symbol ${FUNCTION}_${index})
    string(APPEND text "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[];\n"
           "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${path}\"\n.popsection)\");\n")
    string(APPEND entries "{\"${name}\", {${symbol}, ${size}}},")
    math(EXPR index "${index} + 1")
  endforeach()
  file(WRITE ${OUTPUT} "${text}namespace antidrift {\nstd::span<const EmbeddedFile> ${FUNCTION}() {\n"
                       "static const EmbeddedFile files[] = {${entries}};\nreturn files;\n}\n}\n")
endif()
