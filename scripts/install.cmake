# What `cmake --install` and CPack lay out: the home in lib/tenure, and links to its three commands in bin.
# src/tools/CMakeLists.txt includes this, and names the JDK's tools.

set(home lib/tenure)
set(commands tenure tenure-lab tenure-stress)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

install(TARGETS ${commands} DESTINATION ${home}/bin)
install(TARGETS jvm DESTINATION ${home}/lib/server)
install(FILES ${TENURE_HOME}/lib/jvm.cfg ${training_jar} DESTINATION ${home}/lib)
install(PROGRAMS link-jdk DESTINATION ${home}/lib)
install(DIRECTORY ${CMAKE_SOURCE_DIR}/docs/man/ DESTINATION share/man/man1)
install(FILES ${CMAKE_SOURCE_DIR}/README.md DESTINATION share/doc/tenure)
install(DIRECTORY ${CMAKE_SOURCE_DIR}/docs ${CMAKE_SOURCE_DIR}/examples DESTINATION share/doc/tenure
        PATTERN man EXCLUDE)
install(DIRECTORY DESTINATION bin)

# The links are relative, so the prefix can be moved. They are in the manifest, so that it uninstalls everything.
string(CONFIGURE [[
    get_filename_component(final_prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
    get_filename_component(prefix "$ENV{DESTDIR}${final_prefix}" ABSOLUTE)
    execute_process(COMMAND "${prefix}/@home@/lib/link-jdk" "@TENURE_JDK@" COMMAND_ERROR_IS_FATAL ANY)
    if(prefix MATCHES "/_CPack_Packages/") # the package makes its own, for the JDK that it meets
        file(REMOVE "${prefix}/@home@/@snapshot@")
    elseif(EXISTS "${prefix}/@home@/@snapshot@")
        list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${final_prefix}/@home@/@snapshot@")
    endif()
    foreach(name java @tools@)
        file(CREATE_LINK "${prefix}/@home@/bin/tenure" "${prefix}/@home@/bin/${name}")
    endforeach()
    foreach(name @commands@)
        file(CREATE_LINK ../@home@/bin/${name} "${prefix}/bin/${name}" SYMBOLIC)
        list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${final_prefix}/bin/${name}")
    endforeach()
    file(GLOB in_home RELATIVE "${prefix}" "${prefix}/@home@/*" "${prefix}/@home@/bin/*" "${prefix}/@home@/lib/*")
    list(REMOVE_ITEM in_home @home@/bin @home@/lib @home@/lib/server)
    list(TRANSFORM in_home PREPEND "${final_prefix}/")
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES ${in_home})
    list(REMOVE_DUPLICATES CMAKE_INSTALL_MANIFEST_FILES)
]] links @ONLY)
install(CODE "${links}")

# ---- The Debian package

set(control ${CMAKE_CURRENT_BINARY_DIR}/debian)
file(WRITE ${control}/triggers "interest-noawait ${TENURE_JDK}\n")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tenure)
set(CPACK_PACKAGE_CONTACT "The Tenure project")
set(CPACK_PACKAGE_DIRECTORY ${CMAKE_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "server JVM for OpenJDK 17's class library")
set(CPACK_PACKAGE_DESCRIPTION "Tenure runs unmodified Java programs. Its home, /usr/${home}, works as a
JAVA_HOME. It comes with tenure-lab, which tunes garbage collection, and
tenure-stress, which searches for faults in concurrent programs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_POST_BUILD_SCRIPTS ${CMAKE_SOURCE_DIR}/scripts/debian/repack.cmake)
set(CPACK_TENURE_BIN usr/${home}/bin)
set(CPACK_TENURE_SNAPSHOT ${TENURE_HOME}/${snapshot})
set(CPACK_TENURE_TOOLS java ${tools})
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jdk-headless, libjs-chart.js (>= 3.9)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libzydis4.0)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${control}/triggers ${CMAKE_SOURCE_DIR}/scripts/debian/postinst ${CMAKE_SOURCE_DIR}/scripts/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
