# CPack stores each hard link as a copy, and counts the JDK's files that the home links to in Installed-Size.
# It runs this on the finished package, which mends both.

block()
    set(package ${CPACK_PACKAGE_FILES})
    set(root ${CPACK_TOPLEVEL_DIRECTORY}/repack)
    file(REMOVE_RECURSE ${root})
    execute_process(COMMAND dpkg-deb --raw-extract ${package} ${root} COMMAND_ERROR_IS_FATAL ANY)
    foreach(name IN LISTS CPACK_TENURE_TOOLS)
        file(CREATE_LINK ${root}/${CPACK_TENURE_BIN}/tenure ${root}/${CPACK_TENURE_BIN}/${name})
    endforeach()

    execute_process(COMMAND du --summarize --apparent-size --block-size=1K ${root}/usr
                    OUTPUT_VARIABLE usage COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "^[0-9]+" kilobytes "${usage}")
    if(EXISTS ${CPACK_TENURE_SNAPSHOT}) # postinst makes one of about this size
        file(SIZE ${CPACK_TENURE_SNAPSHOT} snapshot_bytes)
        math(EXPR kilobytes "${kilobytes} + ${snapshot_bytes} / 1024")
    endif()
    file(READ ${root}/DEBIAN/control control)
    string(REGEX REPLACE "Installed-Size: [0-9]+" "Installed-Size: ${kilobytes}" control "${control}")
    file(WRITE ${root}/DEBIAN/control "${control}")
    execute_process(COMMAND dpkg-deb --root-owner-group --build ${root} ${package}
                    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endblock()
