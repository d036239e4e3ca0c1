/* jdk_tools.h: the JDK's tools. The build reads this table, and puts the launcher in bin/ under each name. */
#ifndef TENURE_TOOLS_JDK_TOOLS_H
#define TENURE_TOOLS_JDK_TOOLS_H

/* Tools that run users' plug-ins or scripts give them the modules that an application gets. */
#define ALL_MODULES "-J--add-modules=ALL-DEFAULT"

/*  name    expands * in class paths    the launcher's arguments */
#define JDK_TOOLS(X)                                                                          \
    X(jar, false, "-m", "jdk.jartool/sun.tools.jar.Main")                                     \
    X(jarsigner, false, "-m", "jdk.jartool/sun.security.tools.jarsigner.Main")                \
    X(javac, true, ALL_MODULES, "-m", "jdk.compiler/com.sun.tools.javac.Main")                \
    X(javadoc, true, ALL_MODULES, "-m", "jdk.javadoc/jdk.javadoc.internal.tool.Main")         \
    X(javap, true, "-m", "jdk.jdeps/com.sun.tools.javap.Main")                                \
    X(jcmd, false, "-m", "jdk.jcmd/sun.tools.jcmd.JCmd")                                      \
    X(jdb, false, "-m", "jdk.jdi/com.sun.tools.example.debug.tty.TTY")                        \
    X(jdeprscan, true, "-m", "jdk.jdeps/com.sun.tools.jdeprscan.Main")                        \
    X(jdeps, true, "-m", "jdk.jdeps/com.sun.tools.jdeps.Main")                                \
    X(jfr, false, "-m", "jdk.jfr/jdk.jfr.internal.tool.Main")                                 \
    X(jimage, false, "-m", "jdk.jlink/jdk.tools.jimage.Main")                                 \
    X(jinfo, false, "-m", "jdk.jcmd/sun.tools.jinfo.JInfo")                                   \
    X(jlink, false, ALL_MODULES, "-m", "jdk.jlink/jdk.tools.jlink.internal.Main")             \
    X(jmap, false, "-m", "jdk.jcmd/sun.tools.jmap.JMap")                                      \
    X(jmod, true, "-m", "jdk.jlink/jdk.tools.jmod.Main")                                      \
    X(jpackage, false, "-m", "jdk.jpackage/jdk.jpackage.main.Main")                           \
    X(jps, false, "-m", "jdk.jcmd/sun.tools.jps.Jps")                                         \
    X(jrunscript, false, ALL_MODULES, "-m", "java.scripting/com.sun.tools.script.shell.Main") \
    X(jshell, true, "-m", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider")           \
    X(jstack, false, "-m", "jdk.jcmd/sun.tools.jstack.JStack")                                \
    X(jstat, false, "-m", "jdk.jcmd/sun.tools.jstat.Jstat")                                   \
    X(jstatd, false, "-m", "jdk.jstatd/sun.tools.jstatd.Jstatd")                              \
    X(keytool, false, "-m", "java.base/sun.security.tools.keytool.Main")                      \
    X(rmiregistry, false, "-m", "java.rmi/sun.rmi.registry.RegistryImpl")                     \
    X(serialver, true, "-m", "jdk.compiler/sun.tools.serialver.SerialVer")
#endif
