#include "tools/lab/job.h"
#include "tools/common/tool.h"
#include "tools/lab/string_list.h"
#include "tools/lab/wording.h"

static char *find_program(const char *path)
{
    g_autofree char *program =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? g_build_filename(path, "bin", "java", nullptr) : g_strdup(path);
    g_autofree char *found = g_find_program_in_path(program);
    return found ? g_canonicalize_filename(found, nullptr) : nullptr;
}

/* A java is known by its home's name. */
static char *name_after(char **words)
{
    g_autofree char *real = realpath(words[0], nullptr), *options = g_strjoinv(" ", words + 1);
    g_autoptr(GString) path = g_string_new(real ? real : words[0]);
    if (g_str_has_suffix(path->str, "/bin/java"))
        g_string_truncate(path, path->len - strlen("/bin/java"));
    g_autofree char *name = g_path_get_basename(path->str);
    return g_strconcat(name, *options ? " " : "", options, nullptr);
}

Jvm jvm_find(const char *text)
{
    g_autofree char *tenure = tool_home_path("bin/tenure");
    const char *command = text ? text : tenure;
    Jvm jvm = {};
    size_t name_length = strcspn(command, "=/ ");
    if (name_length && command[name_length] == '=') {
        jvm.name = g_strndup(command, name_length);
        command += name_length + 1;
    }
    if (g_file_test(command, G_FILE_TEST_EXISTS) || !g_shell_parse_argv(command, nullptr, &jvm.words, nullptr))
        jvm.words = g_strdupv((char *[]){(char *)command, nullptr});
    char *program = find_program(jvm.words[0]);
    if (!program)
        tool_fail(TOOL_EXIT_USAGE, "there is no JVM at '%s'. Give the path of a java, or of its home.", jvm.words[0]);
    g_free(jvm.words[0]);
    jvm.words[0] = program;
    if (!jvm.name)
        jvm.name = text ? name_after(jvm.words) : g_strdup("tenure");
    return jvm;
}

void jvm_clear(Jvm *jvm)
{
    g_free(jvm->name);
    g_strfreev(jvm->words);
}

/* Options may come between -jar and its file. */
static bool names_the_program(char **word)
{
    if (strcmp(*word, "-jar") == 0)
        return !word[1] || *word[1] != '-';
    return strcmp(*word, "-m") == 0 || strcmp(*word, "--module") == 0 || g_str_has_prefix(*word, "--module=");
}

/* The first argument that is not an option of the VM. An @file may hold the main class, so it ends the options too. */
static char **end_of_options(char **arguments)
{
    static const char *const take_a_value[] = {"-cp",
                                               "-classpath",
                                               "--class-path",
                                               "-p",
                                               "--module-path",
                                               "--upgrade-module-path",
                                               "--add-modules",
                                               "--limit-modules",
                                               "--add-exports",
                                               "--add-opens",
                                               "--add-reads",
                                               "--patch-module",
                                               "--enable-native-access",
                                               "--source",
                                               nullptr};
    char **word = arguments;
    while (*word && **word == '-' && !names_the_program(word))
        word += word[1] && g_strv_contains(take_a_value, *word) ? 2 : 1;
    return word;
}

typedef struct {
    char name[128];    /* "Xmx", "GCTimeRatio" or "Dcache.size"; empty if the word is no such option */
    const char *value; /* for a switch, its sign and name */
} Assignment;

static Assignment assignment_in(const char *word)
{
    static const char *const sizes[][2] = {
        {"Xmx", "MaxHeapSize"}, {"Xms", "InitialHeapSize"}, {"Xmn", "MaxNewSize"}, {"Xss", "ThreadStackSize"}};
    Assignment found = {};
    bool is_flag = g_str_has_prefix(word, "-XX:");
    if (is_flag || g_str_has_prefix(word, "-D")) {
        const char *start = word + strlen(is_flag ? "-XX:" : "-"), *name = start + strspn(start, "+-");
        int length = (int)strcspn(name, "=");
        g_snprintf(found.name, sizeof found.name, "%.*s", length, name);
        found.value = name[length] ? name + length + 1 : start;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        bool is_short = *word == '-' && g_str_has_prefix(word + 1, sizes[i][0]);
        if (is_short)
            found.value = word + 1 + strlen(sizes[i][0]);
        if (is_short || strcmp(found.name, sizes[i][1]) == 0)
            g_strlcpy(found.name, sizes[i][0], sizeof found.name);
    }
    return found;
}

static const char *last_value(char *const *words, char *const *end, const char *name)
{
    const char *value = nullptr;
    for (; words != end && *words; words++) {
        Assignment assignment = assignment_in(*words);
        if (strcmp(assignment.name, name) == 0)
            value = assignment.value;
    }
    return value;
}

/* The options that a JVM takes from the environment, and puts before those of its command line. */
static char **inherited_options(void)
{
    static char **words, *none;
    if (!words) {
        g_autofree char *text =
            g_strjoin(" ", g_getenv("JAVA_TOOL_OPTIONS") ?: "", g_getenv("JDK_JAVA_OPTIONS") ?: "", nullptr);
        if (!g_shell_parse_argv(text, nullptr, &words, nullptr))
            words = &none;
    }
    return words;
}

const char *job_setting(const Job *job, const char *name)
{
    return last_value(job->arguments, end_of_options(job->arguments), name)
               ?: last_value(inherited_options(), nullptr, name);
}

static void refuse_setting_in(char **words, const char *name, const char *source)
{
    if (last_value(words, end_of_options(words), name))
        tool_fail(TOOL_EXIT_USAGE, "%s sets %s, which would undo the values to be tried. Take it out.", source, name);
}

static void refuse_setting_in_text(const char *text, const char *name, const char *source)
{
    g_auto(GStrv) words = nullptr;
    if (text && g_shell_parse_argv(text, nullptr, &words, nullptr))
        refuse_setting_in(words, name, source);
}

void job_require_settable(const Job *job, const char *name)
{
    refuse_setting_in_text(g_getenv("_JAVA_OPTIONS"), name, "_JAVA_OPTIONS");
    for (char **word = end_of_options(job->arguments); *word && **word == '@'; word = end_of_options(word + 1)) {
        g_autofree char *text = nullptr;
        if (g_file_get_contents(*word + 1, &text, nullptr, nullptr))
            refuse_setting_in_text(g_strdelimit(text, "\r", ' '), name, *word);
        refuse_setting_in(word + 1, name, "an argument after an @file");
    }
}

void job_require_flags_settable(const Job *job, const char *const *flags)
{
    for (; *flags; flags++) {
        Assignment assignment = assignment_in(*flags);
        if (*assignment.name)
            job_require_settable(job, assignment.name);
    }
}

static double bytes_of(const char *size)
{
    double bytes;
    return size && size_parse(size, &bytes) ? bytes : 0;
}

static bool initial_heap_follows(const Job *job, const char *max_heap)
{
    double initial = bytes_of(job_setting(job, "Xms"));
    return job->has_fixed_heap || initial > bytes_of(max_heap) ||
           (initial && initial == bytes_of(job_setting(job, "Xmx")));
}

static void add_words(GPtrArray *command, char *const *words, char *const *end)
{
    for (; words != end && *words; words++)
        g_ptr_array_add(command, g_strdup(*words));
}

GPtrArray *job_complete_flags(const Job *job, const char *const *flags)
{
    GPtrArray *all = strings_new();
    const char *max_heap = last_value((char **)flags, nullptr, "Xmx");
    if (max_heap && !last_value((char **)flags, nullptr, "Xms") && initial_heap_follows(job, max_heap))
        strings_add(all, "-Xms%s", max_heap);
    add_words(all, (char **)flags, nullptr);
    return all;
}

GPtrArray *job_command(const Job *job, const Jvm *jvm, const char *const *flags)
{
    GPtrArray *command = strings_new();
    char **program = end_of_options(job->arguments);
    add_words(command, jvm->words, nullptr);
    /* An OutOfMemoryError that a pool or a handler swallows must not pass for success. The job may turn this off. */
    strings_add(command, "-XX:+ExitOnOutOfMemoryError");
    add_words(command, job->arguments, program);
    g_autoptr(GPtrArray) ours = job_complete_flags(job, flags);
    add_words(command, (char **)ours->pdata, nullptr);
    add_words(command, program, nullptr);
    return command;
}
