/* schedule_fork.c: see schedule_fork.h. */
#include "threads/schedule_fork.h"
#include "base/flags.h"
#include "threads/safepoint.h"
#include "threads/schedule_log.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    int number;
    off_t offset;
} OpenFile;

typedef VECTOR(OpenFile) OpenFiles;

/* The JDK's native methods that change nothing outside the process, but for standard output. */
static const char *const harmless_natives[] = {
    "java/lang/!(ProcessImpl|ProcessHandleImpl*).*",
    "java/util/@(zip/*|TimeZone|concurrent/*).*",
    "java/security/*",
    "jdk/internal/@(misc|reflect|loader|perf|jimage|util)/*",
    "*.@(initIDs|initNative|init|registerNatives)",
    "java/io/@(FileInputStream|FileDescriptor|FileCleanable|ObjectStreamClass|Console).*",
    "java/io/FileOutputStream.write*",
    "java/io/RandomAccessFile.@(open0|read*|seek0|length*|getFilePointer)",
    "java/io/UnixFileSystem.@(get*|checkAccess*|canonicalize0|list*)",
    "sun/nio/fs/UnixNativeDispatcher.@(*stat*|access0|exists0|realpath0|getcwd|strerror)",
    "sun/nio/fs/UnixNativeDispatcher.@(*opendir*|readdir*|close*|open0|dup)",
    "sun/nio/ch/FileDispatcherImpl.@(read0|pread0|seek0|size0|close*)",
    "sun/nio/ch/@(IOUtil.@(iovMax|writevMax|fdVal)|NativeThread.current)",
};

bool schedule_is_forked;

static bool has_side_effects;

void schedule_fork_note_native(const Method *method)
{
    TEXT(name);
    text_printf(&name, "%s.%s", method->holder->name->chars, method->name->chars);
    bool is_harmless = false;
    for (size_t i = 0; method->holder->is_trusted && !is_harmless && i < COUNT_OF(harmless_natives); i++)
        is_harmless = fnmatch(harmless_natives[i], name.chars, FNM_EXTMATCH) == 0;
    has_side_effects |= !is_harmless;
}

/* False unless all but the standard streams are plain files, open for reading. */
static bool list_open_files(OpenFiles *files)
{
    DIR *folder = opendir("/proc/self/fd");
    bool are_plain = folder;
    for (const struct dirent *entry; are_plain && (entry = readdir(folder));) {
        int number = (int)strtol(entry->d_name, nullptr, 10);
        struct stat status;
        if (number <= STDERR_FILENO || number == dirfd(folder))
            continue;
        are_plain =
            !fstat(number, &status) && S_ISREG(status.st_mode) && (fcntl(number, F_GETFL) & O_ACCMODE) == O_RDONLY;
        VECTOR_PUSH(files, (OpenFile){number, lseek(number, 0, SEEK_CUR)});
    }
    if (folder)
        closedir(folder);
    return are_plain;
}

static void reopen(int number, const char *path, int mode)
{
    int fresh = open(path, mode);
    GUARANTEE(fresh >= 0 && dup3(fresh, number, fcntl(number, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0) == number);
    close(fresh);
}

static void become_run(Thread *t, const OpenFiles *files, char *request)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    schedule_is_forked = true;
    t->seat->native_id = t->native_id = (uint32_t)gettid();
    reopen(STDOUT_FILENO, "/dev/null", O_WRONLY);
    reopen(STDERR_FILENO, "/dev/null", O_WRONLY);
    /* Or all the runs would move one offset. */
    VECTOR_FOR_EACH (file, files) {
        TEXT(path);
        text_printf(&path, "/proc/self/fd/%d", file->number);
        reopen(file->number, path.chars, O_RDONLY);
        lseek(file->number, file->offset, SEEK_SET);
    }
    char *rest = strsep(&request, "\n");
    flags.ScheduleSeed = strtoll(strsep(&rest, " "), nullptr, 10);
    flags.ScheduleChoices = rest;
}

static bool reply(int replies, int number)
{
    return write(replies, &number, sizeof number) == sizeof number;
}

void schedule_fork_serve(Thread *t)
{
    OpenFiles files = {};
    schedule_log_close();
    /* After a pause the system's threads have pthreads, which a fork would lose. */
    if (has_side_effects || *schedule_log_outside_inputs() || safepoint_pause_number() ||
        !flags.ExitOnUncaughtException || flags.AllocationFailureInterval || !list_open_files(&files))
        _exit(0);
    AUTO_FREE char *paths = mem_copy_string(flags.ScheduleForkPipes);
    char *reply_path = paths;
    FILE *requests = fopen(strsep(&reply_path, ","), "re");
    int replies = reply_path ? open(reply_path, O_WRONLY | O_CLOEXEC) : -1;
    if (!requests || replies < 0)
        fail_startup("ScheduleForkPipes takes the paths of two pipes, and is meant for tenure-stress");
    reply(replies, 0);
    char *request = nullptr;
    pid_t run = 0;
    for (size_t capacity = 0; getline(&request, &capacity, requests) > 0;) {
        if (run)
            waitpid(run, nullptr, 0);
        run = fork();
        if (run == 0) {
            fclose(requests);
            close(replies);
            become_run(t, &files, request);
            VECTOR_FREE(&files);
            return;
        }
        siginfo_t end;
        if (run < 0 || !reply(replies, run) || TEMP_FAILURE_RETRY(waitid(P_PID, run, &end, WEXITED | WNOWAIT)) < 0)
            break;
        reply(replies, end.si_code == CLD_EXITED ? W_EXITCODE(end.si_status, 0) : W_EXITCODE(0, end.si_status));
    }
    waitpid(run, nullptr, WNOHANG);
    _exit(0);
}
