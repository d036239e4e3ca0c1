# Compiles the Java test programs with the stock javac and registers each with ctest once per mode, as
# java/<area>/<Name>Test/<mode>. tests/README.md describes the header directives that are read here.

# A mode is a launcher, its flags and a ctest label. Tests labelled `full` run only in `scripts/test --full`.
set(java_test_modes)
macro(java_test_mode mode label launcher)
    list(APPEND java_test_modes ${mode})
    set(label_${mode} ${label})
    set(command_${mode} ${launcher} ${ARGN})
endmacro()
java_test_mode(default          quick ${TENURE_VM})
java_test_mode(stress           quick ${TENURE_VM} -XX:GCStressInterval=<interval> -XX:+VerifyBeforeGC -XX:+VerifyAfterGC)
java_test_mode(compiled         quick ${TENURE_VM} -Xcomp)
java_test_mode(deoptimized      full  ${TENURE_VM} -Xmixed -XX:+DeoptimizeALot -XX:QuickCompileThreshold=1
               -XX:FullCompileThreshold=200 -XX:OsrCompileThreshold=1000 -XX:TrapsBeforeRecompiling=5)
java_test_mode(compiled-stress  full  ${TENURE_VM} -Xcomp -XX:GCStressInterval=<interval> -XX:+VerifyAfterGC)
java_test_mode(interpreted      full  ${TENURE_VM} -Xint)
java_test_mode(keep-dead-locals full  ${TENURE_VM} -XX:+KeepDeadLocals)
java_test_mode(hotspot          full  ${TENURE_JDK}/bin/java)

set(default_stress_interval 5000)
set(asm_package jdk.internal.org.objectweb.asm)
set(internal_packages ${asm_package} jdk.internal.misc)
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java)
list(TRANSFORM internal_packages REPLACE "(.+)" "--add-exports=java.base/\\1=ALL-UNNAMED" OUTPUT_VARIABLE exports)
add_custom_command(
    OUTPUT ${classes}.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
    COMMAND ${TENURE_JDK}/bin/javac -J-XX:TieredStopAtLevel=1 -g -Xlint:all -Werror -encoding UTF-8 ${exports}
            -d ${classes} ${sources}
    COMMAND ${CMAKE_COMMAND} -E touch ${classes}.stamp
    DEPENDS ${sources}
    COMMENT "Compiling the Java tests"
    VERBATIM)
set(TEST_AGENT ${CMAKE_CURRENT_BINARY_DIR}/agent.jar)
set(TEST_NATIVE_AGENT ${CMAKE_BINARY_DIR}/tests/jni/libtestagent.so)
add_custom_command(
    OUTPUT ${TEST_AGENT}
    COMMAND ${TENURE_JDK}/bin/jar --create --file ${TEST_AGENT} --manifest ${CMAKE_CURRENT_SOURCE_DIR}/agents/agent.mf
    DEPENDS agents/agent.mf
    VERBATIM)
add_custom_target(java-tests DEPENDS ${classes}.stamp ${TEST_AGENT})
if(NOT TARGET tests)
    add_custom_target(tests)
endif()
add_dependencies(tests java-tests)

# Sets `result` to the words of every `// name: ...` line in `text`, with @VARIABLE@ expanded.
function(read_directive text name result)
    string(REGEX MATCHALL "\n// ${name}:[^\n]*" lines "${text}")
    list(TRANSFORM lines REPLACE "^\n// ${name}:" "")
    list(JOIN lines " " words)
    string(CONFIGURE "${words}" words @ONLY)
    separate_arguments(words UNIX_COMMAND "${words}")
    set(${result} ${words} PARENT_SCOPE)
endfunction()

function(add_java_test source)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} text)
    string(PREPEND text "\n")
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    string(REGEX REPLACE "\\.java$" "" name ${name})
    string(REPLACE "/" "." main_class ${name})

    read_directive("${text}" flags flags)
    read_directive("${text}" not-in excluded_modes)
    if(TENURE_SANITIZE AND sanitize IN_LIST excluded_modes)
        return()
    endif()
    if(stress IN_LIST excluded_modes)
        list(APPEND excluded_modes compiled-stress)
    endif()
    read_directive("${text}" stress-interval interval)
    if(NOT interval)
        set(interval ${default_stress_interval})
    endif()
    if(text MATCHES "\n// tenure-only\n")
        list(APPEND excluded_modes hotspot)
    endif()
    string(REPLACE "import support.ClassBuilder" "import ${asm_package}" text "${text}")
    foreach(package export IN ZIP_LISTS internal_packages exports)
        if(text MATCHES "import (static )?${package}")
            list(APPEND flags ${export})
        endif()
    endforeach()

    foreach(mode IN LISTS java_test_modes)
        if(mode IN_LIST excluded_modes)
            continue()
        endif()
        set(label ${label_${mode}})
        if(text MATCHES "\n// full\n")
            set(label full)
        endif()
        string(REPLACE "<interval>" ${interval} command "${command_${mode}}")
        add_test(NAME java/${name}/${mode} COMMAND ${command} ${flags} -cp ${classes} ${main_class})
        set_tests_properties(java/${name}/${mode} PROPERTIES LABELS ${label} TIMEOUT 180)
    endforeach()
endfunction()

foreach(source IN LISTS sources)
    if(source MATCHES "Test\\.java$")
        add_java_test(${source})
    endif()
endforeach()
