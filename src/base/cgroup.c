/* cgroup.c: takes the tightest limit on the way from the process's group up to the root of the mount. A container
 * may see only its own group, mounted as that root; the folders that are missing then say nothing. */
#include "base/cgroup.h"
#include "base/text.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Leaves an empty string if the file cannot be read. */
static void read_small_file(const char *path, char *contents, size_t capacity)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, contents, capacity - 1);
    contents[MAX(length, 0)] = '\0';
    if (file >= 0)
        close(file);
}

/* A file's first two numbers. "max", -1 and a missing file give no positive one. */
typedef struct {
    long long first, second;
} Numbers;

static Numbers read_numbers(const char *folder, const char *name)
{
    TEXT(path);
    text_printf(&path, "%s/%s", folder, name);
    char contents[64], *rest;
    read_small_file(path.chars, contents, sizeof contents);
    long long first = strtoll(contents, &rest, 10);
    return (Numbers){first, strtoll(rest, nullptr, 10)};
}

static void limit_memory(CgroupLimits *limits, long long bytes)
{
    if (bytes > 0)
        limits->memory_bytes = MIN(limits->memory_bytes, (size_t)bytes);
}

static void limit_processors(CgroupLimits *limits, long long quota, long long period)
{
    if (quota > 0 && period > 0)
        limits->processors = MIN(limits->processors, (size_t)((quota - 1) / period + 1));
}

static void read_unified(CgroupLimits *limits, const char *folder)
{
    limit_memory(limits, read_numbers(folder, "memory.max").first);
    Numbers bandwidth = read_numbers(folder, "cpu.max");
    limit_processors(limits, bandwidth.first, bandwidth.second);
}

static void read_memory_controller(CgroupLimits *limits, const char *folder)
{
    limit_memory(limits, read_numbers(folder, "memory.limit_in_bytes").first);
}

static void read_cpu_controller(CgroupLimits *limits, const char *folder)
{
    long long quota = read_numbers(folder, "cpu.cfs_quota_us").first;
    if (quota > 0)
        limit_processors(limits, quota, read_numbers(folder, "cpu.cfs_period_us").first);
}

static void read_ancestors(CgroupLimits *limits, const char *mount, const char *controller, const char *group,
                           void (*read_folder)(CgroupLimits *limits, const char *folder))
{
    TEXT(folder);
    text_printf(&folder, "%s/%s", mount, controller);
    size_t root_length = folder.length;
    text_append(&folder, strcmp(group, "/") == 0 ? "" : group);
    char *root_end = folder.chars + root_length;
    for (char *end = folder.chars + folder.length; end; end = strrchr(root_end, '/')) {
        *end = '\0';
        read_folder(limits, folder.chars);
    }
}

CgroupLimits cgroup_read_limits(const char *membership, const char *mount)
{
    CgroupLimits limits = {SIZE_MAX, SIZE_MAX};
    char contents[8 * KB];
    read_small_file(membership, contents, sizeof contents);
    /* Each line is id:controllers:group, and version 2 names no controllers (cgroups(7)). */
    for (char *rest = contents, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line)
            continue;
        if (!*controllers)
            read_ancestors(&limits, mount, "", line, read_unified);
        for (const char *controller; (controller = strsep(&controllers, ","));) {
            if (strcmp(controller, "memory") == 0)
                read_ancestors(&limits, mount, controller, line, read_memory_controller);
            else if (strcmp(controller, "cpu") == 0)
                read_ancestors(&limits, mount, controller, line, read_cpu_controller);
        }
    }
    return limits;
}
