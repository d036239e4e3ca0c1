/* flags.h: the one table of -XX options. Code reads a flag as `flags.Name`. */
#ifndef TENURE_BASE_FLAGS_H
#define TENURE_BASE_FLAGS_H
#include "base/text.h"

/*  kind    name    default    meaning */
#define FLAGS(X)                                                                                                      \
    X(SIZE, InitialHeapSize, 0, "-Xms: the heap never shrinks below this; 0 lets the policy choose")                  \
    X(SIZE, MaxHeapSize, 0, "-Xmx: the heap never grows past this; 0 takes MaxRAMPercentage")                         \
    X(SIZE, NewSize, 0, "least size of the young generation; -Xmn sets it and MaxNewSize")                            \
    X(SIZE, MaxNewSize, 0, "greatest size of the young generation")                                                   \
    X(INT, NewRatio, 0, "old generation's size over the young one's; 0 lets them share all free space")               \
    X(INT, SurvivorRatio, 4, "nursery's size over the most that survivors may take")                                  \
    X(INT, MaxTenuringThreshold, 15, "most collections that an object survives before it is promoted")                \
    X(INT, TargetSurvivorRatio, 50, "percentage of the survivors' room that tenuring aims to fill")                   \
    X(SIZE, PretenureSizeThreshold, 0, "objects of this size or more are born old; 0 for none")                       \
    X(BOOL, PretenureBySite, true, "objects are born old at the sites whose objects get promoted")                    \
    X(SIZE, TLABSize, 0, "size of a thread's allocation buffer; 0 adapts it to the thread")                           \
    X(INT, ParallelGCThreads, 0, "most workers in a pause; 0 follows the usable processors")                          \
    X(INT, MaxGCPauseMillis, 200, "goal for a young pause, which bounds the nursery")                                 \
    X(INT, GCTimeRatio, 19, "the heap grows until the program runs this many times as long as the pauses")            \
    X(BOOL, UseAdaptiveSizePolicy, true, "fit the nursery and tenuring to what collections measure")                  \
    X(INT, MinHeapFreeRatio, 35, "least percentage of the old generation left free by a full collection")             \
    X(INT, MaxHeapFreeRatio, 60, "greatest percentage of the old generation left free by a full collection")          \
    X(INT, SoftRefLRUPolicyMSPerMB, 1000, "how long an unused soft reference lasts, for each free MB")                \
    X(BOOL, AlwaysPreTouch, false, "touch the initial heap at start-up")                                              \
    X(BOOL, UseTransparentHugePages, true, "ask for huge pages for all but the first megabytes of the heap")          \
    X(INT, IdleGCDelayMillis, 5000, "give memory back after this long with almost no allocation; 0 never does")       \
    X(DOUBLE, MaxRAMPercentage, 25.0, "default -Xmx, as a share of the usable memory")                                \
    X(DOUBLE, MinRAMPercentage, 0.0, "if given: that share in place of it, where this makes a heap under 125 MB")     \
    X(DOUBLE, InitialRAMPercentage, 0.0, "if given: the default -Xms, as a share of the usable memory")               \
    X(SIZE, MaxMetaspaceSize, 0, "limit on class metadata; 0 leaves only the address limit")                          \
    X(SIZE, MaxDirectMemorySize, 0, "limit on direct buffers; 0 takes MaxHeapSize")                                   \
    X(INT, ThreadStackSize, 1024, "-Xss in KB: the size of a thread's region for Java frames")                        \
    X(SIZE, MaxRAM, 0, "the usable memory; 0 asks the machine and the cgroup")                                        \
    X(INT, ActiveProcessorCount, 0, "the usable processors; 0 asks the machine and the cgroup")                       \
    X(BOOL, UseContainerSupport, true, "obey the cgroup's limits on memory and processors")                           \
    X(BOOL, DisableExplicitGC, false, "make System.gc() do nothing")                                                  \
    X(BOOL, ExitOnOutOfMemoryError, false, "exit with 3 when the heap or the metadata's room runs out")               \
    X(BOOL, CrashOnOutOfMemoryError, false, "abort with a crash report in that case")                                 \
    X(BOOL, HeapDumpOnOutOfMemoryError, false, "dump the heap the first time that happens")                           \
    X(STRING, HeapDumpPath, nullptr, "the file or folder for that dump; %p is the process id")                        \
    X(INT, HeapDumpGzipLevel, 0, "compress that dump, at a level from 1 to 9")                                        \
    X(STRING, OnOutOfMemoryError, nullptr, "a shell command to run that first time; %p is the process id")            \
    X(BOOL, PrintConcurrentLocks, false, "list java.util.concurrent's locks in the dump that SIGQUIT prints")         \
    X(BOOL, PrintClassHistogram, false, "print a class histogram after that dump")                                    \
    X(BOOL, DisableAttachMechanism, false, "let no tool attach")                                                      \
    X(BOOL, StartAttachListener, false, "listen for tools from the start")                                            \
    X(BOOL, UsePerfData, true, "keep the counters that jps and jstat read")                                           \
    X(BOOL, PerfDisableSharedMem, false, "keep those counters out of /tmp")                                           \
    X(STRING, CPUProfile, nullptr, "sample the stacks, and write them to this file at exit; %p is the process id")    \
    X(INT, CPUProfileIntervalMillis, 10, "processor time between samples")                                            \
    X(BOOL, CPUProfileShowsTiers, false, "mark each frame as interpreted, compiled or inlined")                       \
    X(STRING, ErrorFile, nullptr, "where a crash report goes, in place of hs_err_pid%p.log")                          \
    X(STRING, OnError, nullptr, "a shell command to run after a crash report; %p is the process id")                  \
    X(BOOL, ReduceSignalUsage, false, "-Xrs: leave SIGHUP, SIGINT, SIGQUIT and SIGTERM alone")                        \
    X(BOOL, IgnoreUnrecognizedVMOptions, false, "skip unknown options")                                               \
    X(BOOL, EnableDynamicAgentLoading, true, "let a tool that attaches load agents")                                  \
    X(BOOL, ManagementServer, false, "start the JMX agent; any -Dcom.sun.management option sets it")                  \
    X(BOOL, PrintWarnings, true, "say which HotSpot flags were ignored")                                              \
    X(BOOL, PrintFlagsFinal, false, "print every flag once the VM has chosen its sizes")                              \
    X(BOOL, PrintFlagsInitial, false, "print every flag with its default, and exit")                                  \
    X(BOOL, PrintCommandLineFlags, false, "print the flags that the user or the VM has changed")                      \
    X(BOOL, VerifyBeforeGC, false, "check the whole heap before each collection")                                     \
    X(BOOL, VerifyAfterGC, false, "check the whole heap after each collection")                                       \
    X(INT, GCStressInterval, 0, "collect at every Nth allocation")                                                    \
    X(INT, GCStressFullEvery, 8, "every Nth of those collections is a full one; 0 for none")                          \
    X(INT, AllocationFailureInterval, 0, "throw OutOfMemoryError at every Nth allocation that the program causes")    \
    X(INT, ScheduleSeed, 0, "if given: run one thread at a time, in virtual time, as this seed decides")              \
    X(STRING, ScheduleLog, nullptr, "write the seed's choices and switches to this file")                             \
    X(STRING, ScheduleChoices, nullptr, "make only these choices, from a ScheduleLog")                                \
    X(STRING, ScheduleForkPipes, nullptr, "for tenure-stress: fork a run at the first Thread.start for each request") \
    X(INT, ScheduleIOPatienceMillis, 1000, "real time that a time-out waits for threads that are blocked in I/O")     \
    X(BOOL, ChaosScheduling, false, "delay threads at random, wherever ScheduleSeed could switch")                    \
    X(BOOL, ExitOnUncaughtException, false, "exit with 1 once any thread has died of an exception")                   \
    X(BOOL, CheckJNICalls, false, "-Xcheck:jni: check how native code uses JNI")                                      \
    X(BOOL, KeepDeadLocals, false, "treat a reference in a dead local variable as a root")                            \
    X(BOOL, ProfileAllocationSites, false, "log at exit what each site allocated, and how much of it lasted")         \
    X(BOOL, ProfileDeadSlots, false, "log at exit the most that only a dead variable pointed to, by variable")        \
    X(BOOL, PrintLivenessMaps, false, "print the liveness maps of each method outside the JDK when it first runs")    \
    X(STRING, LivenessMapsFilter, nullptr, "print only the methods whose Class.method matches this shell pattern")    \
    X(BOOL, UseIntrinsics, true, "run C short cuts for hot JDK methods")                                              \
    X(STRING, PrintIR, nullptr, "print the graph after each of these passes: build, all, or names with commas")       \
    X(STRING, PrintIRFilter, nullptr, "print only the methods whose Class.method matches this shell pattern")         \
    X(STRING, DisablePasses, nullptr, "leave out these optional passes: all, or names with commas")                   \
    X(BOOL, VerifyIR, TENURE_DEBUG, "check the graph after each pass")                                                \
    X(BOOL, Inline, true, "let the compiler inline calls")                                                            \
    X(BOOL, UseCompiler, true, "compile hot methods; -Xint turns this off")                                           \
    X(BOOL, UseFullBudget, true, "compile the hottest methods again, with every optimisation")                        \
    X(BOOL, BackgroundCompilation, true, "compile on a thread of the VM's; -Xbatch turns this off")                   \
    X(BOOL, CompileEagerly, false, "-Xcomp: compile a method at its first call, and again after a trap")              \
    X(INT, QuickCompileThreshold, 250, "calls after which a method is compiled at the quick budget")                  \
    X(INT, QuickCompileLoopThreshold, 3000, "turns of a loop after which its method is")                              \
    X(INT, FullCompileThreshold, 20000, "calls and loop turns in quick code before the full budget is spent")         \
    X(INT, OsrCompileThreshold, 15000, "turns after which a loop that stays interpreted is replaced on the stack")    \
    X(INT, TrapsBeforeRecompiling, 100, "failed speculations that get code replaced; doubles each time")              \
    X(SIZE, ReservedCodeCacheSize, 128 << 20, "limit on compiled code, up to 512m; the oldest is evicted")            \
    X(INT, CompileAtMost, 0, "if set, the number of the last compilation that is carried out")                        \
    X(BOOL, DeoptimizeALot, false, "invalidate all compiled code again and again")                                    \
    X(INT, DeoptimizeALotMillis, 10, "how long DeoptimizeALot waits each time")                                       \
    X(BOOL, PrintCompilation, false, "print a line when code is compiled, invalidated or freed")                      \
    X(BOOL, PrintAssembly, false, "disassemble compiled code; needs the Zydis library")                               \
    X(BOOL, WritePerfMap, false, "name compiled code for perf, in /tmp/perf-PID.map")                                 \
    X(BOOL, BytecodeVerificationRemote, true, "verify classes from outside the JDK")                                  \
    X(BOOL, BytecodeVerificationLocal, false, "verify the JDK's classes too")                                         \
    X(INT, MaxJavaStackTraceDepth, 1024, "frames kept in a stack trace; 0 keeps all")                                 \
    X(BOOL, ShowCodeDetailsInExceptionMessages, true, "say what was null in a NullPointerException")

typedef bool FlagTypeBOOL;
typedef int64_t FlagTypeINT;
typedef size_t FlagTypeSIZE;
typedef double FlagTypeDOUBLE;
typedef const char *FlagTypeSTRING;

#define AS_FLAG_FIELD(kind, name, initial, meaning) FlagType##kind name;
#define AS_FLAG_ID(kind, name, initial, meaning) FLAG_##name,
typedef struct {
    FLAGS(AS_FLAG_FIELD)
} Flags;
typedef enum { FLAGS(AS_FLAG_ID) FLAG_COUNT } FlagId;

extern Flags flags;

/* Whether the user gave the flag a value. */
bool flag_is_set(FlagId id);

typedef enum { FLAG_KIND_BOOL, FLAG_KIND_INT, FLAG_KIND_SIZE, FLAG_KIND_DOUBLE, FLAG_KIND_STRING } FlagKind;

/* A flag that the VM itself has changed from its default is ERGONOMIC. */
typedef enum {
    ORIGIN_DEFAULT,
    ORIGIN_COMMAND_LINE,
    ORIGIN_ENVIRONMENT,
    ORIGIN_CONFIG_FILE,
    ORIGIN_MANAGEMENT,
    ORIGIN_ATTACH,
    ORIGIN_ERGONOMIC
} FlagOrigin;

typedef struct {
    const char *name, *meaning;
    FlagKind kind;
    uint32_t offset; /* in Flags */
} FlagInfo;

extern const FlagInfo flag_info[FLAG_COUNT];

/* FLAG_COUNT if no flag has the name. */
FlagId flag_find(const char *name);
FlagOrigin flag_origin(FlagId id);

/* Takes "true" or "false", a number, which may end in k, m, g or t, or any string. False if `value` does not suit. */
bool flag_set(FlagId id, const char *value, FlagOrigin origin);
void flag_reset(FlagId id);

/* `value` points at the kind's FlagType. */
void flag_print_typed_value(Text *text, FlagKind kind, const void *value);

/* Reads digits with an optional k, m, g or t after them. False on anything else, and on overflow. */
bool parse_size(const char *text, size_t *size);

/* Appends a line of the table of HotSpot's -XX:+PrintFlagsFinal. */
void flag_print_row(Text *text, const char *name, FlagKind kind, const void *value, FlagOrigin origin);
#endif
