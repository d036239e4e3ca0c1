# bin/tenure-lab. Chart.js is read when a page is written, so the build does not need it.

find_library(JANSSON_LIBRARY jansson)
require_file(JANSSON_LIBRARY libjansson-dev)

file(GLOB sources CONFIGURE_DEPENDS *.c *.S)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(lab STATIC ${sources})
target_compile_definitions(lab PRIVATE TENURE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lab PUBLIC tools-common ${JANSSON_LIBRARY} ${ZLIB_LIBRARY})

file(GLOB assets CONFIGURE_DEPENDS page/*)
set_source_files_properties(page_assets.S PROPERTIES OBJECT_DEPENDS "${assets}")

add_executable(tenure-lab main.c)
target_link_libraries(tenure-lab PRIVATE lab)
set_target_properties(tenure-lab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TENURE_HOME}/bin)
add_dependencies(tenure-lab tenure)
add_dependencies(tests tenure-lab)
