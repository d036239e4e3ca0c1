# The script `run` builds the fuzzers, with clang. This only keeps their harnesses compiling.
file(GLOB harnesses CONFIGURE_DEPENDS *_fuzzer.c)
add_library(fuzz-harnesses OBJECT EXCLUDE_FROM_ALL ${harnesses})
target_compile_definitions(fuzz-harnesses PRIVATE TENURE_JDK="${TENURE_JDK}")
target_compile_options(fuzz-harnesses PRIVATE -Wno-unused-parameter)
target_link_libraries(fuzz-harnesses PRIVATE PkgConfig::GLIB)
add_dependencies(tests fuzz-harnesses)
