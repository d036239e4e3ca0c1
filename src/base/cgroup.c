/* cgroup.c: finds where each hierarchy is mounted, and takes the tightest limit on the way from the process's group up
 * to the root of that mount, which in a container is the container's own group. A missing file says nothing. */
#include "base/cgroup.h"
#include "base/text.h"
#include <fcntl.h>
#include <stdio.h>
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

static void read_group_file(const char *folder, const char *name, char *contents, size_t capacity)
{
    TEXT(path);
    text_printf(&path, "%s/%s", folder, name);
    read_small_file(path.chars, contents, capacity);
}

/* A file's first two numbers. "max", -1 and a missing file give no positive one. */
typedef struct {
    long long first, second;
} Numbers;

static Numbers read_numbers(const char *folder, const char *name)
{
    char contents[64], *rest;
    read_group_file(folder, name, contents, sizeof contents);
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

/* A container cannot see the groups above its own, but version 1 says what they come to. */
static void read_hidden_memory_limit(CgroupLimits *limits, const char *folder)
{
    static const char key[] = "hierarchical_memory_limit ";
    char contents[4 * KB];
    read_group_file(folder, "memory.stat", contents, sizeof contents);
    const char *found = strstr(contents, key);
    if (found)
        limit_memory(limits, strtoll(found + strlen(key), nullptr, 10));
}

typedef void FolderReader(CgroupLimits *limits, const char *folder);

static const struct {
    const char *controller; /* version 2 names none */
    FolderReader *read_each, *read_own;
} hierarchies[] = {
    {"", read_unified, nullptr},
    {"memory", read_memory_controller, read_hidden_memory_limit},
    {"cpu", read_cpu_controller, nullptr},
};

enum { HIERARCHY_COUNT = COUNT_OF(hierarchies) };

/* An empty list has only the empty word. */
static bool list_has(const char *list, const char *word)
{
    for (size_t length;; list += length + 1) {
        length = strcspn(list, ",");
        if (length == strlen(word) && has_prefix(list, word))
            return true;
        if (!list[length])
            return false;
    }
}

/* The rest of the path below `top`: empty, or from a slash on. NULL if it lies elsewhere, as one outside the cgroup
 * namespace does, which begins with "/..". */
static const char *path_below(const char *path, const char *top)
{
    size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (strncmp(path, top, length) != 0)
        return nullptr;
    const char *rest = strcmp(path + length, "/") == 0 ? "" : path + length;
    bool is_above = has_prefix(rest, "/../") || strcmp(rest, "/..") == 0;
    return !*rest || (*rest == '/' && !is_above) ? rest : nullptr;
}

static void read_ancestors(CgroupLimits *limits, int hierarchy, const char *mount_point, const char *group)
{
    TEXT(folder);
    text_printf(&folder, "%s%s", mount_point, group);
    if (hierarchies[hierarchy].read_own)
        hierarchies[hierarchy].read_own(limits, folder.chars);
    for (char *end = folder.chars + folder.length; end; end = strrchr(folder.chars + strlen(mount_point), '/')) {
        *end = '\0';
        hierarchies[hierarchy].read_each(limits, folder.chars);
    }
}

/* The kernel writes a space, a backslash and their like as a backslash and three octal digits. */
static char *unescape(char *path)
{
    char *to = path;
    for (const char *from = path; *from; to++) {
        bool is_escape = *from == '\\' && strspn(from + 1, "01234567") >= 3;
        *to = is_escape ? (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0')) : *from;
        from += is_escape ? 4 : 1;
    }
    *to = '\0';
    return path;
}

/* A line is "id parent device root mount-point options... - type source options" (proc_pid_mountinfo(5)). Forgets
 * each group that the mount shows. */
static void read_mount(CgroupLimits *limits, char *line, const char **groups)
{
    enum { ROOT = 3, MOUNT_POINT, FIELD_COUNT };
    char *rest = strstr(line, " - cgroup"), *fields[FIELD_COUNT];
    if (!rest)
        return;
    *rest = '\0';
    rest += strlen(" - ");
    for (int i = 0; i < FIELD_COUNT; i++)
        fields[i] = strsep(&line, " ");
    const char *type = strsep(&rest, " ");
    strsep(&rest, " ");
    const char *controllers = strcmp(type, "cgroup2") == 0 ? "" : strsep(&rest, "\n");
    if (!fields[MOUNT_POINT] || !controllers)
        return;
    const char *root = unescape(fields[ROOT]), *mount_point = unescape(fields[MOUNT_POINT]);
    for (int i = 0; i < HIERARCHY_COUNT; i++) {
        bool is_wanted = groups[i] && list_has(controllers, hierarchies[i].controller);
        const char *group = is_wanted ? path_below(groups[i], root) : nullptr;
        if (group) {
            read_ancestors(limits, i, mount_point, group);
            groups[i] = nullptr;
        }
    }
}

/* Each line is id:controllers:group (cgroups(7)). */
static void find_groups(char *membership, const char **groups)
{
    for (char *line; (line = strsep(&membership, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        for (int i = 0; line && i < HIERARCHY_COUNT; i++)
            if (list_has(controllers, hierarchies[i].controller))
                groups[i] = line;
    }
}

CgroupLimits cgroup_read_limits(const char *membership, const char *mounts)
{
    CgroupLimits limits = {SIZE_MAX, SIZE_MAX};
    char contents[16 * KB];
    const char *groups[HIERARCHY_COUNT] = {}, *const none[HIERARCHY_COUNT] = {};
    read_small_file(membership, contents, sizeof contents);
    find_groups(contents, groups);
    FILE *file = fopen(mounts, "re");
    if (!file)
        return limits;
    /* A host may have thousands of mounts, nearly all after these. */
    char *line = nullptr;
    for (size_t capacity = 0; memcmp(groups, none, sizeof groups) != 0 && getline(&line, &capacity, file) > 0;)
        read_mount(&limits, line, groups);
    free(line);
    fclose(file);
    return limits;
}
