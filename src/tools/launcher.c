/* launcher.c: bin/tenure, bin/java and the JDK's tools, told apart by the name of the executable. The JDK's libjli
 * reads the arguments, loads lib/server/libjvm.so from our home and runs `main`. It is loaded by hand, so that a
 * missing JDK gets our message rather than the dynamic linker's. */
#include "base/text.h"
#include "runtime/jdk_release.h"
#include "tools/help.h"
#include "tools/jdk_tools.h"
#include <dlfcn.h>
#include <jemalloc/jemalloc.h>
#include <jni.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* jemalloc's options. base/memory.c gives a cache to each thread that needs one, so an arena for each processor is
 * enough; each takes some 180 KB. Free pages go back within a second, not ten, which would outlast most start-ups.
 * A long run of them may be split for a small block: by default, freed direct buffers merge and are never used again.
 */
#define MALLOC_OPTIONS "tcache:false,dirty_decay_ms:1000,lg_extent_max_active_fit:20"
#if JEMALLOC_VERSION_MAJOR * 100 + JEMALLOC_VERSION_MINOR >= 503
const char *malloc_conf = MALLOC_OPTIONS ",narenas_ratio:1";
#else
const char *malloc_conf = MALLOC_OPTIONS;
#endif

#ifdef __SANITIZE_ADDRESS__
/* The VM frees nothing at exit. Aborting lets the crash report add the Java stack, and SIGBUS is the VM's. */
const char *__asan_default_options(void)
{
    return "detect_leaks=0:abort_on_error=1:allocator_may_return_null=1:handle_sigbus=0";
}

const char *__ubsan_default_options(void)
{
    return "abort_on_error=1:print_stacktrace=1";
}
#endif

enum { MAX_TOOL_ARGUMENTS = 3 };

typedef struct {
    const char *name;
    bool expands_wildcards;
    const char *arguments[MAX_TOOL_ARGUMENTS + 1];
} Tool;

#define AS_TOOL(name, expands_wildcards, ...) {#name, expands_wildcards, {__VA_ARGS__}},
static const Tool tools[] = {JDK_TOOLS(AS_TOOL)};
static const Tool java = {"java", true, {nullptr}};

/* libjli's interface, for which no header ships. */
typedef struct {
    char **elements;
    size_t size, capacity;
} JliList;

JliList *JLI_List_new(size_t capacity);
void JLI_List_add(JliList *list, char *element);
void JLI_InitArgProcessing(jboolean is_tool, jboolean disable_argument_files);
jboolean JLI_AddArgsFromEnvVar(JliList *list, const char *variable);
JliList *JLI_PreprocessArg(const char *argument, jboolean expand_source_option);
int JLI_Launch(int argc, char **argv, int tool_argc, const char *const *tool_argv, int class_path_count,
               const char **class_path, const char *full_version, const char *unused_version, const char *program_name,
               const char *launcher_name, jboolean is_tool, jboolean expand_wildcards, jboolean is_windowed,
               jint unused);

#define JLI(function) ((typeof(function) *)dlsym(libjli, #function))

static const Tool *find_tool(const char *name)
{
    for (const Tool *tool = tools; tool < tools + COUNT_OF(tools); tool++)
        if (strcmp(tool->name, name) == 0)
            return tool;
    return &java;
}

/* libjli takes the mark for a part of the first word, and the error that follows does not show it. */
static void refuse_byte_order_mark(const char *argument, const char *first_word)
{
    if (*argument == '@' && (has_prefix(first_word, UTF8_BYTE_ORDER_MARK) || has_prefix(first_word, "\xFF\xFE"))) {
        fprintf(stderr, "Error: %s begins with a byte order mark. Save it as UTF-8 without one.\n", argument + 1);
        exit(1);
    }
}

/* By default jshell runs snippets in a second VM, which it drives through the debugger's agent. */
static bool needs_local_execution(const Tool *tool, char **argv)
{
    while (*argv && !has_prefix(*argv, "--exec") && !has_prefix(*argv, "-exec"))
        argv++;
    return !*argv && strcmp(tool->name, "jshell") == 0;
}

/* Adds JDK_JAVA_OPTIONS and expands @files; libjli leaves a tool's arguments as they are. The list ends in NULL. */
static JliList *expand_arguments(void *libjli, const Tool *tool, int argc, char **argv)
{
    bool is_tool = tool != &java;
    void (*add)(JliList *, char *) = JLI(JLI_List_add);
    JliList *(*preprocess)(const char *, jboolean) = JLI(JLI_PreprocessArg);
    JLI(JLI_InitArgProcessing)(is_tool, is_tool);
    JliList *list = JLI(JLI_List_new)((size_t)argc + 1);
    add(list, argv[0]);
    if (needs_local_execution(tool, argv))
        add(list, "--execution=local");
    JLI(JLI_AddArgsFromEnvVar)(list, "JDK_JAVA_OPTIONS");
    for (int i = 1; i < argc; i++) {
        JliList *expansion = preprocess(argv[i], JNI_TRUE);
        if (!expansion)
            add(list, argv[i]);
        else if (expansion->size)
            refuse_byte_order_mark(argv[i], expansion->elements[0]);
        for (size_t k = 0; expansion && k < expansion->size; k++)
            add(list, expansion->elements[k]);
    }
    add(list, nullptr);
    return list;
}

/* Cuts the last name off a path, and returns it. */
static const char *cut_name(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash)
        return "";
    *slash = '\0';
    return slash + 1;
}

int main(int argc, char **argv)
{
    char home[PATH_MAX];
    if (!realpath("/proc/self/exe", home)) {
        perror("Error: /proc/self/exe");
        return 1;
    }
    const char *name = cut_name(home);
    if (argc == 2 && strcmp(name, "tenure") == 0 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0))
        return fputs(tenure_help, stdout) == EOF;
    const Tool *tool = find_tool(name);
    cut_name(home);
    JdkRelease release;
    if (!jdk_release_read(home, &release))
        return 1;

    char path[PATH_MAX + sizeof "/lib/libjli.so"];
    snprintf(path, sizeof path, "%s/lib/libjli.so", home);
    void *libjli = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    if (!libjli) {
        fprintf(stderr, "Error: %s\n" JDK_ADVICE "\n", dlerror(), home);
        return 1;
    }

    int tool_argc = 0;
    while (tool->arguments[tool_argc])
        tool_argc++;
    JliList *list = expand_arguments(libjli, tool, argc, argv);
    return JLI(JLI_Launch)((int)list->size - 1, list->elements, tool_argc, tool->arguments, 0, nullptr, release.version,
                           "0.0", tool->name, "openjdk", tool_argc > 0, tool->expands_wildcards, JNI_FALSE, 0);
}
