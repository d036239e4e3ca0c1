/* help.h: what `tenure --help` prints. Under the name `java` the launcher leaves help to the JDK. */
#ifndef TENURE_TOOLS_HELP_H
#define TENURE_TOOLS_HELP_H

static const char tenure_help[] =
    "Usage: tenure [OPTION...] CLASS [ARGUMENT...]\n"
    "       tenure [OPTION...] -jar FILE [ARGUMENT...]\n"
    "       tenure [OPTION...] -m MODULE[/CLASS] [ARGUMENT...]\n"
    "       tenure [OPTION...] FILE.java [ARGUMENT...]\n"
    "Runs a Java program on Tenure, a JVM for OpenJDK 17's class library. It takes the options of java.\n"
    "\n"
    "  -cp PATH                      folders and jars to search for classes, separated by ':'\n"
    "  -Dname=value                  set a system property\n"
    "  -Xmx, -Xms, -Xmn, -Xss SIZE   greatest heap, least heap, young generation, stack: -Xmx512m\n"
    "  -ea                           enable assertions\n"
    "  -javaagent:JAR                load an agent\n"
    "  -Xlog:gc                      log each collection; -Xlog:help has the rest\n"
    "  -XX:+ProfileAllocationSites   with -Xlog:gc+sites, log what each line allocated and promoted\n"
    "  -XX:+ProfileDeadSlots         with -Xlog:gc+deadslots, log what only dead variables pointed to\n"
    "  -XX:CPUProfile=FILE           write sampled stacks, for a flame graph\n"
    "  -XX:ScheduleSeed=N            run the threads in the one interleaving that this seed picks\n"
    "  -XX:+PrintFlagsFinal          list every flag with its value\n"
    "  --version                     print the version\n"
    "  -help                         list all the options of java\n"
    "\n"
    "Two more commands come with it, each with its own --help:\n"
    "  tenure-lab      finds the smallest heap, compares and tunes collector settings, and charts GC logs\n"
    "  tenure-stress   searches the interleavings of a program's threads for one that fails\n";
#endif
