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

# The boot snapshot, which is tied to the build id of libjvm.so. link-jdk makes it, by running the training program.
target_link_options(jvm PRIVATE LINKER:--build-id)
set(training_jar ${TENURE_HOME}/lib/training.jar)
set(snapshot lib/server/boot.snapshot)
add_custom_command(
    OUTPUT ${training_jar}
    COMMAND ${CMAKE_COMMAND} -E rm -rf training
    COMMAND ${TENURE_JDK}/bin/javac -J-XX:TieredStopAtLevel=1 -Xlint:all -Werror -d training
            ${CMAKE_CURRENT_SOURCE_DIR}/Training.java
    COMMAND ${TENURE_JDK}/bin/jar --create --file ${training_jar} -C training .
    DEPENDS Training.java
    VERBATIM)
add_custom_command(
    OUTPUT ${TENURE_HOME}/${snapshot}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${TENURE_HOME}/${snapshot}
    COMMAND ${TENURE_HOME}/lib/link-jdk
    DEPENDS jvm tenure ${training_jar} ${TENURE_JDK}/lib/modules
    COMMENT "Making the boot snapshot"
    VERBATIM)
add_custom_target(snapshot ALL DEPENDS ${TENURE_HOME}/${snapshot})
add_dependencies(tests snapshot)

add_subdirectory(common)
add_subdirectory(stress)
add_subdirectory(lab)

include(${CMAKE_SOURCE_DIR}/scripts/install.cmake)
