# Builds the generator of random programs, and `compare`, the script that runs it on the stock JDK.

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
set(compare ${CMAKE_CURRENT_BINARY_DIR}/compare)

file(GLOB sources CONFIGURE_DEPENDS *.java)
add_custom_command(
    OUTPUT ${classes}.stamp
    COMMAND ${TENURE_JDK}/bin/javac -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -d ${classes} ${sources}
    COMMAND ${CMAKE_COMMAND} -E touch ${classes}.stamp
    DEPENDS ${sources}
    COMMENT "Compiling the program generator"
    VERBATIM)
add_custom_target(differential DEPENDS ${classes}.stamp)
add_dependencies(tests differential)

file(GENERATE OUTPUT ${compare} CONTENT "#!/bin/sh
exec '${TENURE_JDK}/bin/java' -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp '${classes}' \\
    '-Ddifferential.vm=${TENURE_VM}' '-Ddifferential.folder=${CMAKE_CURRENT_BINARY_DIR}/programs' \\
    differential.Differential \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

add_test(NAME differential/programs COMMAND ${compare})
add_test(NAME differential/reports-wrong-result COMMAND ${compare} --first 7 --count 1 --mode "-Xint -Dcalls=2000")
add_test(NAME differential/reports-dead-vm COMMAND ${compare} --first 8 --count 2 --mode "-Xint -Xmx1k")
set_tests_properties(differential/programs differential/reports-wrong-result differential/reports-dead-vm
                     PROPERTIES LABELS quick TIMEOUT 600)
set_tests_properties(differential/reports-wrong-result PROPERTIES PASS_REGULAR_EXPRESSION "Seed7 differs.*1 of 1 programs")
set_tests_properties(differential/reports-dead-vm PROPERTIES PASS_REGULAR_EXPRESSION "Seed9 differs.*exit code 1.*2 of 2")
