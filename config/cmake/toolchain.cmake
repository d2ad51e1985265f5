set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
include(CheckPIESupported)
check_pie_supported()

find_program(CCACHE ccache)
if(CCACHE)
  # With paths relative to the checkout, every clone and preset shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${CMAKE_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

include_directories(${CMAKE_SOURCE_DIR})
add_compile_definitions(ANTIDRIFT_VERSION="${PROJECT_VERSION}")
# Designated initialisers leave members out on purpose. GCC 12 reports overlaps inside std::string that do not exist.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
                    -fstack-protector-strong -fvisibility=hidden -ffunction-sections -fdata-sections)
add_link_options(LINKER:--as-needed,--gc-sections,-z,relro,-z,now)
if(CMAKE_UNITY_BUILD)
  # GCC takes each included source for a header, where a type from an anonymous namespace would be a mistake.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()
