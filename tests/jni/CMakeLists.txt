# The native half of tests/java/jni, as libjnitest.so; a JVMTI agent; and a program that embeds the VM.

add_compile_options(-Wno-unused-parameter)
add_library(jnitest SHARED EXCLUDE_FROM_ALL calls.c classes.c crash.c data.c misuse.c references.c)
target_link_libraries(jnitest PRIVATE Threads::Threads)
add_library(testagent SHARED EXCLUDE_FROM_ALL agent.c)
add_executable(embedder EXCLUDE_FROM_ALL embedder.c)
target_link_libraries(embedder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(tests jnitest testagent embedder)

# As in the launcher, leaks go unreported: the VM frees nothing when it ends.
function(add_embedder_test mode label home)
    add_test(NAME jni/embedder/${mode} COMMAND embedder ${home}/lib/server/libjvm.so ${ARGN})
    set_tests_properties(jni/embedder/${mode} PROPERTIES LABELS ${label} TIMEOUT 180
                         ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endfunction()
add_embedder_test(default quick ${TENURE_HOME})
add_embedder_test(stress quick ${TENURE_HOME} -XX:GCStressInterval=500 -XX:+VerifyBeforeGC -XX:+VerifyAfterGC)
add_embedder_test(seeded quick ${TENURE_HOME} -XX:ScheduleSeed=1)
add_embedder_test(checked quick ${TENURE_HOME} -Xcheck:jni)
if(NOT TENURE_SANITIZE)
    add_embedder_test(hotspot full ${TENURE_JDK})
    # The stock launcher embeds the VM too. It compiles a program and runs it, with libc's malloc.
    add_test(NAME jni/altjvm COMMAND ${TENURE_JDK}/bin/java -XXaltjvm=${TENURE_HOME}/lib/server
             ${CMAKE_CURRENT_SOURCE_DIR}/Greeting.java)
    set_tests_properties(jni/altjvm PROPERTIES LABELS quick TIMEOUT 180 PASS_REGULAR_EXPRESSION "Hello from Tenure")
endif()

# A sanitizer has its own malloc.
if(NOT TENURE_SANITIZE)
    add_executable(failing_malloc EXCLUDE_FROM_ALL failing_malloc.c)
    target_link_libraries(failing_malloc PRIVATE jvm)
    target_link_options(failing_malloc PRIVATE -rdynamic)
    add_dependencies(tests failing_malloc)
    add_test(NAME jni/failing-malloc COMMAND failing_malloc -Djava.class.path=${CMAKE_BINARY_DIR}/tests/java/classes
             -Djava.library.path=${CMAKE_CURRENT_BINARY_DIR})
    set_tests_properties(jni/failing-malloc PROPERTIES LABELS full TIMEOUT 600)
endif()
