# Reads Tenure's heap dumps with the NetBeans profiler's reader.
add_test(NAME heap-dump/third-party-reader COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${TENURE_JDK} ${TENURE_VM})
set_tests_properties(heap-dump/third-party-reader PROPERTIES LABELS quick TIMEOUT 600)
