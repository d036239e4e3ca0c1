# Unit tests of the code behind tenure-lab and tenure-stress.

function(add_tool_unit_test name library)
    if(CMOCKA_LIBRARY)
        add_executable(${name} EXCLUDE_FROM_ALL ${name}.c)
        target_link_libraries(${name} PRIVATE ${library} ${CMOCKA_LIBRARY})
        add_dependencies(tests ${name})
        add_test(NAME unit/${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
        set_tests_properties(unit/${name} PROPERTIES LABELS quick TIMEOUT 180)
    endif()
endfunction()

add_tool_unit_test(tools_common_test tools-common)
add_tool_unit_test(lab_log_test lab)
add_tool_unit_test(lab_plan_test lab)
add_tool_unit_test(lab_stats_test lab)
