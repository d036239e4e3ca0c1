/* perf_file.c: a VM holds a lock on its file, as HotSpot does, so that one in another container, where the number
 * means nothing, does not take it for a dead process's. */
#include "diag/perf_file.h"
#include "base/flags.h"
#include "base/os_thread.h"
#include "base/text.h"
#include "diag/exit_files.h"
#include "diag/perf_counters.h"
#include "diag/perf_data.h"
#include "threads/safepoint.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX "/tmp/hsperfdata_"

enum { UPDATE_MICROS = 50000, THREAD_STACK_BYTES = 256 << 10, OPEN_ENTRY = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC };

static pthread_mutex_t creation_lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_stopped;

/* -1 for a link, and for a folder that anyone but its owner can write. */
static int open_private_folder(const char *path, uid_t *owner)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | OPEN_ENTRY);
    struct stat status;
    if (folder >= 0 && fstat(folder, &status) == 0 && !(status.st_mode & (S_IWGRP | S_IWOTH))) {
        *owner = status.st_uid;
        return folder;
    }
    if (folder >= 0)
        close(folder);
    return -1;
}

static void remove_unless_locked(int folder, const char *name)
{
    int file = openat(folder, name, O_RDONLY | OPEN_ENTRY);
    if (file < 0 ? errno == ELOOP : flock(file, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    if (file >= 0)
        close(file);
}

/* Closes the folder. */
static void remove_files_of_the_dead(int folder)
{
    DIR *entries = fdopendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        char *end;
        long pid = strtol(entry->d_name, &end, 10);
        if (!*end && pid > 0 && pid <= INT32_MAX && kill((pid_t)pid, 0) != 0 && errno == ESRCH)
            remove_unless_locked(folder, entry->d_name);
    }
    if (entries)
        closedir(entries);
}

static bool write_counters(int file, size_t size_bytes)
{
    return pwrite(file, perf_data_memory(), size_bytes, 0) == (ssize_t)size_bytes;
}

/* `path` is the folder's, and becomes the file's. */
static int create_file(int folder, Text *path)
{
    size_t name_start = path->length + 1;
    text_printf(path, "/%d", getpid());
    const char *name = path->chars + name_start;
    remove_unless_locked(folder, name);
    pthread_mutex_lock(&creation_lock);
    int file = is_stopped ? -1 : openat(folder, name, O_RDWR | O_CREAT | O_EXCL | OPEN_ENTRY, 0600);
    if (file >= 0)
        exit_files_add(EXIT_FILE_PERF_DATA, path->chars);
    pthread_mutex_unlock(&creation_lock);
    if (file < 0)
        return -1;
    flock(file, LOCK_EX);
    if (ftruncate(file, PERF_DATA_BYTES) == 0 && write_counters(file, perf_data_used_bytes()))
        return file;
    unlinkat(folder, name, 0);
    close(file);
    return -1;
}

static int publish(void)
{
    static Text path;
    struct passwd entry, *user = nullptr;
    char strings[4096];
    getpwuid_r(geteuid(), &entry, strings, sizeof strings, &user);
    if (user)
        text_printf(&path, FOLDER_PREFIX "%s", user->pw_name);
    else /* as in many containers */
        text_printf(&path, FOLDER_PREFIX "%u", geteuid());
    mkdir(path.chars, 0755);
    uid_t owner;
    int folder = open_private_folder(path.chars, &owner);
    if (folder < 0)
        return -1;
    if (owner != geteuid()) {
        close(folder);
        return -1;
    }
    int file = create_file(folder, &path);
    remove_files_of_the_dead(folder);
    return file;
}

static void update_counters(int file)
{
    for (;;) {
        uint32_t pause_number = safepoint_pause_number();
        bool is_whole = perf_counters_update();
        if (file >= 0)
            write_counters(file, perf_data_used_bytes());
        if (is_whole)
            return;
        safepoint_await_end(pause_number);
    }
}

NORETURN static void *run_updater(void *unused)
{
    (void)unused;
    pthread_setname_np(pthread_self(), "Perf Counters");
    perf_counters_update();
    int file = flags.PerfDisableSharedMem ? -1 : publish();
    for (;;) {
        usleep(UPDATE_MICROS);
        update_counters(file);
    }
}

void perf_file_start(void)
{
    if (!flags.UsePerfData)
        return;
    perf_counters_create();
    os_thread_start((OsThread){run_updater, .stack_bytes = THREAD_STACK_BYTES});
}

void perf_file_stop(void)
{
    pthread_mutex_lock(&creation_lock);
    is_stopped = true;
    pthread_mutex_unlock(&creation_lock);
}

/* The folder's owner must be the process's, or anyone could speak for it. */
static void *map_from_folder(const char *path, int pid, size_t *size_bytes)
{
    char process_path[32];
    const char *name = process_path + strlen("/proc/");
    snprintf(process_path, sizeof process_path, "/proc/%d", pid);
    uid_t owner;
    int folder = open_private_folder(path, &owner);
    if (folder < 0)
        return nullptr;
    struct stat process, status;
    bool is_owners = stat(process_path, &process) == 0 && (process.st_uid == owner || process.st_uid == 0);
    int file = is_owners ? openat(folder, name, O_RDONLY | OPEN_ENTRY) : -1;
    close(folder);
    if (file < 0)
        return nullptr;
    void *memory = MAP_FAILED;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INT32_MAX) {
        *size_bytes = (size_t)status.st_size;
        memory = mmap(nullptr, *size_bytes, PROT_READ, MAP_SHARED, file, 0);
    }
    close(file);
    return memory == MAP_FAILED ? nullptr : memory;
}

void *perf_file_map(int pid, size_t *size_bytes)
{
    glob_t folders = {};
    glob(FOLDER_PREFIX "*", 0, nullptr, &folders);
    void *memory = nullptr;
    for (size_t i = 0; i < folders.gl_pathc && !memory; i++)
        memory = map_from_folder(folders.gl_pathv[i], pid, size_bytes);
    globfree(&folders);
    return memory;
}
