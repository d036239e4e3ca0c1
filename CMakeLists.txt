# Builds build/home, a JAVA_HOME whose VM is Tenure and whose class library is the installed OpenJDK 17.
cmake_minimum_required(VERSION 4.4)
project(Tenure VERSION 0.1.0 LANGUAGES C ASM)

option(TENURE_SANITIZE "Build with ASan, UBSan and the VM's assertions, and without jemalloc" OFF)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    message(FATAL_ERROR "Tenure runs on Linux x86-64 only.")
endif()

if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_C_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "Tenure needs GCC 16 or later, and ${CMAKE_C_COMPILER} is "
                        "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}.")
endif()

# ---- Dependencies

include(scripts/jdk.cmake)
include(scripts/hotspot_flags.cmake)
set(TENURE_HOME ${CMAKE_BINARY_DIR}/home)
set(TENURE_VM ${TENURE_HOME}/bin/tenure)

function(require_file variable debian_package)
    if(NOT ${variable})
        message(FATAL_ERROR "${debian_package} is not installed. Run scripts/setup, which installs it or says how.")
    endif()
endfunction()

find_package(Threads REQUIRED)
find_library(ZLIB_LIBRARY z)
require_file(ZLIB_LIBRARY zlib1g-dev)
find_path(ATOMIC_OPS_INCLUDE atomic_ops.h)
require_file(ATOMIC_OPS_INCLUDE libatomic-ops-dev)
find_library(JEMALLOC_LIBRARY NAMES libjemalloc_pic.a jemalloc)
require_file(JEMALLOC_LIBRARY libjemalloc-dev)
find_path(ZYDIS_INCLUDE Zydis/Zydis.h)
require_file(ZYDIS_INCLUDE libzydis-dev)
find_library(CMOCKA_LIBRARY cmocka)
set(vm_libraries Threads::Threads ${ZLIB_LIBRARY} m ${CMAKE_DL_LIBS})

# ---- Compiler options

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "RelWithDebInfo, Release or Debug" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_FLAGS_DEBUG "-O1 -g")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Werror -fno-strict-aliasing -fwrapv -ffp-contract=off -fno-math-errno
                    -fzero-init-padding-bits=unions -fcf-protection=none -fno-stack-protector)
include_directories(src . include)
include_directories(SYSTEM ${TENURE_JDK}/include ${TENURE_JDK}/include/linux ${ATOMIC_OPS_INCLUDE})

if(CMAKE_BUILD_TYPE STREQUAL "Debug" OR TENURE_SANITIZE)
    add_compile_definitions(TENURE_DEBUG=1)
endif()
if(TENURE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

# ---- The VM

set(rooms src/base src/classfile src/object src/linker src/interp src/jit src/runtime src/diag gc threads native)
list(TRANSFORM rooms APPEND "/*.[cS]" OUTPUT_VARIABLE patterns)
file(GLOB vm_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR} ${patterns})
add_library(vm-objects OBJECT ${vm_sources})
target_compile_options(vm-objects PRIVATE -fvisibility=hidden -fno-semantic-interposition -fno-plt
                       -ftls-model=initial-exec -ffunction-sections)

function(add_source_options pattern)
    list(FILTER vm_sources INCLUDE REGEX ${pattern})
    set_property(SOURCE ${vm_sources} APPEND PROPERTY COMPILE_OPTIONS ${ARGN})
endfunction()

# JNI, the JDK, tables of commands and the interpreter's dispatch fix the signatures in these rooms.
add_source_options("^(native/|src/diag/(commands|attach_operations|management_agent)|src/interp/|src/jit/build_intrinsic)" -Wno-unused-parameter)
# Each handler ends in a tail call, which must be a jump in every build type.
add_source_options("^src/interp/handlers_" -O2 -foptimize-sibling-calls -fno-ipa-icf -fno-tree-vectorize
                   -fomit-frame-pointer -fno-lto)
if(TENURE_SANITIZE) # A handler never returns, so it would leave its red zones on the stack.
    add_source_options("^src/interp/handlers_" --param=asan-stack=0 -fno-sanitize-address-use-after-scope)
endif()
# Vector loads of words that were just stored singly would stall.
add_source_options("^native/intrinsics_(p256|keccak)" -fno-tree-vectorize)
add_source_options("^src/runtime/flag_option" -I${CMAKE_BINARY_DIR}/generated)
add_source_options("^src/runtime/properties" -DTENURE_VERSION="${PROJECT_VERSION}")

set(exports ${CMAKE_SOURCE_DIR}/native/libjvm.map)
add_library(jvm SHARED $<TARGET_OBJECTS:vm-objects>)
target_link_libraries(jvm PRIVATE ${vm_libraries})
target_link_options(jvm PRIVATE -static-libgcc
                    LINKER:--version-script=${exports},-Bsymbolic,--gc-sections,--as-needed,-z,noexecstack,-z,defs)
set_target_properties(jvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${TENURE_HOME}/lib/server LINK_DEPENDS ${exports})

# ---- The launcher, and the tests: `cmake --build build --target tests` builds them, and ctest runs them.

enable_testing()
add_custom_target(tests)
add_subdirectory(src/tools)

if(CMOCKA_LIBRARY)
    add_library(vm-archive STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:vm-objects>)
    file(GLOB unit_tests CONFIGURE_DEPENDS tests/unit/*_test.c)
    foreach(source IN LISTS unit_tests)
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} EXCLUDE_FROM_ALL ${source})
        target_compile_definitions(${name} PRIVATE TENURE_JDK="${TENURE_JDK}")
        target_link_libraries(${name} PRIVATE vm-archive ${vm_libraries} ${CMOCKA_LIBRARY})
        target_link_options(${name} PRIVATE LINKER:--gc-sections)
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests/unit)
        add_dependencies(tests ${name})
        add_test(NAME unit/${name} COMMAND ${name})
        set_tests_properties(unit/${name} PROPERTIES LABELS quick TIMEOUT 180)
    endforeach()
    target_link_libraries(x86_assembler_test PRIVATE Zydis)
else()
    add_custom_command(TARGET tests POST_BUILD COMMAND echo "The tests need libcmocka-dev: run scripts/setup."
                       COMMAND false)
endif()

file(GLOB suites CONFIGURE_DEPENDS tests/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
