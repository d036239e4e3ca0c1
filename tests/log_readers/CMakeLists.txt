# Other people's parsers read the collector's log.
add_test(NAME log-readers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${TENURE_VM})
set_tests_properties(log-readers PROPERTIES LABELS full TIMEOUT 600)
