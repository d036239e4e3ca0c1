# Runs the applications of bench/ at a small scale and compares their output with HotSpot 17's, as
# apps/<name>/<mode>. The kernels and heap shapes follow in the full suite, as one test a group.

set(run ${CMAKE_CURRENT_SOURCE_DIR}/run)
set(quick_applications javac h2 lucene jackson tomcat)
set(stress_flags "-XX:GCStressInterval=20000 -XX:+VerifyBeforeGC -XX:+VerifyAfterGC")

add_test(NAME apps/harness COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/harness_test.py)
add_test(NAME apps/set-up COMMAND ${run})
set_tests_properties(apps/harness apps/set-up PROPERTIES LABELS quick TIMEOUT 600)
set_tests_properties(apps/set-up PROPERTIES FIXTURES_SETUP workloads)

function(add_workload_test name label)
    add_test(NAME apps/${name} COMMAND ${run} --vm ${TENURE_VM} ${ARGN})
    set_tests_properties(apps/${name} PROPERTIES LABELS ${label} FIXTURES_REQUIRED workloads TIMEOUT 600)
endfunction()

# The names come from the catalogue's text, so that configuring needs no Python.
set(catalogue ${CMAKE_SOURCE_DIR}/bench/harness/workloads.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${catalogue})
function(read_group group result)
    file(STRINGS ${catalogue} names REGEX "^ +Workload\\(\"[^\"]+\", \"${group}\\.")
    list(TRANSFORM names REPLACE "^[^\"]+\"([^\"]+)\".*$" "\\1")
    if(NOT names)
        message(FATAL_ERROR "${catalogue} has no workload in the group ${group}.")
    endif()
    set(${result} ${names} PARENT_SCOPE)
endfunction()

read_group(apps applications)
foreach(name IN LISTS applications)
    if(name IN_LIST quick_applications)
        add_workload_test(${name}/default quick ${name})
    else()
        add_workload_test(${name}/default full ${name})
    endif()
    add_workload_test(${name}/stress full --flags ${stress_flags} ${name})
endforeach()

foreach(group kernels heap startup)
    read_group(${group} names)
    add_workload_test(${group}/default full ${names})
endforeach()

# Kafka and Spark take minutes with their references: `tests/apps/run kafka spark` runs them.
foreach(name native-libraries java2d)
    add_workload_test(${name}/default quick ${name})
endforeach()
foreach(name maven spring kotlin scala groovyc jdk-tools jmh)
    add_workload_test(${name}/default full ${name})
endforeach()
