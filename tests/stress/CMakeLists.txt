# tenure-stress must find each bug of bench/stress, replay it, and find nothing in its repair.

add_test(NAME stress/known-bugs
         COMMAND ${CMAKE_SOURCE_DIR}/bench/stress/run --tenure ${TENURE_VM} --check --replays 3 --runs 100)
set_tests_properties(stress/known-bugs PROPERTIES LABELS full TIMEOUT 900)
