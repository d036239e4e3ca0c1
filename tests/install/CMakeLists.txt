# Installs this build into scratch folders and uses it from there, as install/<class of install_test.py>.

function(add_install_test name label)
    add_test(NAME install/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.py ${name}Test)
    set_tests_properties(install/${name} PROPERTIES LABELS ${label} TIMEOUT 600 RESOURCE_LOCK install-manifest
                         ENVIRONMENT "TENURE_BUILD=${CMAKE_BINARY_DIR};TENURE_JDK=${TENURE_JDK}")
endfunction()

add_install_test(Prefix quick)
add_install_test(Package full)
