add_test(NAME handlers/tail-calls COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-tail-calls ${CMAKE_OBJDUMP}
         $<FILTER:$<TARGET_OBJECTS:vm-objects>,INCLUDE,handlers_table>)
set_tests_properties(handlers/tail-calls PROPERTIES LABELS quick)
