# Lays out build/home: links to the JDK, and our launcher under the name of each tool.

# The globs run again at each build, so the links follow an update of the JDK.
file(GLOB wanted CONFIGURE_DEPENDS RELATIVE ${TENURE_JDK} ${TENURE_JDK}/* ${TENURE_JDK}/lib/*)
list(REMOVE_ITEM wanted bin lib lib/server lib/client lib/zero lib/dcevm lib/jvm.cfg)
file(GLOB present ${TENURE_HOME}/* ${TENURE_HOME}/lib/*)
foreach(path IN LISTS present)
    if(IS_SYMLINK ${path})
        file(REMOVE ${path})
    endif()
endforeach()
file(MAKE_DIRECTORY ${TENURE_HOME}/bin ${TENURE_HOME}/lib/server)
foreach(name IN LISTS wanted)
    file(CREATE_LINK ${TENURE_JDK}/${name} ${TENURE_HOME}/${name} SYMBOLIC)
endforeach()
file(WRITE ${TENURE_HOME}/lib/jvm.cfg "-server KNOWN\n-client IGNORE\n")
