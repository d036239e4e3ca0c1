# Asks the JDK's own VM for the names of its flags, and writes them to hotspot_flags.h as C strings.

execute_process(
    COMMAND ${CMAKE_COMMAND} -E env --unset=JAVA_TOOL_OPTIONS --unset=JDK_JAVA_OPTIONS --unset=_JAVA_OPTIONS
            ${TENURE_JDK}/bin/java -XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions
            -XX:+PrintFlagsFinal --version
    OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[A-Za-z0-9_]+ += " names "${table}")
# It also takes these aliases and obsolete flags, which its table leaves out.
list(APPEND names DefaultMaxRAMFraction CreateMinidumpOnCrash SuspendRetryCount SuspendRetryDelay
     AssertOnSuspendWaitFailure TraceSuspendWaitFailures)
list(TRANSFORM names REPLACE "([A-Za-z0-9_]+).*" "\"\\1\\\\0\"")
list(JOIN names "\n" names)
file(CONFIGURE OUTPUT generated/hotspot_flags.h CONTENT "@names@\n" @ONLY)
