# A few classes of other projects' suites. tests/suites/run runs them all.
add_test(NAME suites/collections COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run --vm ${TENURE_VM}
         --classes ".*[.](bag|queue)[.].*Test" collections)
set_tests_properties(suites/collections PROPERTIES LABELS quick TIMEOUT 600)
