# Runs tenure-lab as a user would, as lab/<class of lab_test.py>.

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
add_custom_command(
    OUTPUT ${classes}/Job.class
    COMMAND ${TENURE_JDK}/bin/javac -J-XX:TieredStopAtLevel=1 -g -Xlint:all -Werror -d ${classes}
            ${CMAKE_CURRENT_SOURCE_DIR}/Job.java
    DEPENDS Job.java
    VERBATIM)
add_custom_target(lab-job DEPENDS ${classes}/Job.class)
add_dependencies(tests lab-job)

function(add_lab_test name label)
    add_test(NAME lab/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lab_test.py ${name}Test)
    set_tests_properties(lab/${name} PROPERTIES LABELS ${label} TIMEOUT 600
                         ENVIRONMENT "TENURE_HOME=${TENURE_HOME};TENURE_JDK=${TENURE_JDK};JOB_CLASSES=${classes}")
endfunction()

foreach(name CommandLine Minheap Sweep Cluster Tune Report)
    add_lab_test(${name} quick)
endforeach()
add_lab_test(TuneTenure full)
add_lab_test(Page full)
