# Lays out build/home: links to the JDK, and our launcher under the name of each tool.

# The glob runs again at each build, so the links follow an update that adds a file to the JDK.
file(GLOB jdk_files CONFIGURE_DEPENDS ${TENURE_JDK}/* ${TENURE_JDK}/lib/*)
file(MAKE_DIRECTORY ${TENURE_HOME}/bin ${TENURE_HOME}/lib/server)
configure_file(link-jdk ${TENURE_HOME}/lib/link-jdk COPYONLY)
execute_process(COMMAND ${TENURE_HOME}/lib/link-jdk ${TENURE_JDK} COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${TENURE_HOME}/lib/jvm.cfg "-server KNOWN\n-client IGNORE\n")

add_executable(tenure launcher.c ../runtime/jdk_release.c)
set_target_properties(tenure PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${TENURE_HOME}/bin)
target_link_libraries(tenure PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(tenure jvm)
add_dependencies(tests tenure)

# jemalloc needs more static TLS than a dlopened library gets, so it goes here, as the whole process's malloc.
if(NOT TENURE_SANITIZE)
    target_link_libraries(tenure PRIVATE ${JEMALLOC_LIBRARY} Threads::Threads m)
    target_link_options(tenure PRIVATE -rdynamic -static-libgcc LINKER:--undefined=malloc,--as-needed)
endif()

# Hard links, so that /proc/self/exe names the tool however it was started.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS jdk_tools.h)
file(STRINGS jdk_tools.h rows REGEX "^ +X\\(")
string(REGEX MATCHALL "X\\([a-z]+" tools "${rows}")
list(TRANSFORM tools REPLACE "X\\(" "")
foreach(name java ${tools})
    add_custom_command(TARGET tenure POST_BUILD COMMAND ln -f ${TENURE_VM} ${TENURE_HOME}/bin/${name} VERBATIM)
endforeach()

add_subdirectory(common)
add_subdirectory(stress)
add_subdirectory(lab)

include(${CMAKE_SOURCE_DIR}/scripts/install.cmake)
