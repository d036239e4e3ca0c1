/* snapshot.c: decides whether the home's snapshot can be used, and maps it. */
#include "linker/snapshot.h"
#include "base/flags.h"
#include "runtime/options.h"
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static SnapshotKey key = {.magic = "Tenure snapshot"};
static SnapshotHeader mapped; /* all zeros if there is none */

/* The linker's hash of libjvm.so, which stripping keeps. */
static bool read_build_id(void)
{
    extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));
    uintptr_t base = (uintptr_t)&__ehdr_start;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(base + __ehdr_start.e_phoff);
    for (const Elf64_Phdr *segment = segments; segment < segments + __ehdr_start.e_phnum; segment++) {
        uintptr_t at = base + segment->p_vaddr, end = at + segment->p_filesz;
        while (segment->p_type == PT_NOTE && at < end) {
            const Elf64_Nhdr *note = (const Elf64_Nhdr *)at;
            uintptr_t contents = align_up((uintptr_t)(note + 1) + note->n_namesz, segment->p_align);
            if (note->n_type == NT_GNU_BUILD_ID) {
                memcpy(key.vm_build_id, (const void *)contents, MIN(note->n_descsz, sizeof key.vm_build_id));
                return true;
            }
            at = align_up(contents + note->n_descsz, segment->p_align);
        }
    }
    return false;
}

/* Like the functions below, returns what is wrong, or NULL. */
static const char *make_key(const char *java_home, const char *jdk_version)
{
    TEXT(path);
    text_printf(&path, "%s/lib/modules", java_home);
    struct stat image;
    if (stat(path.chars, &image) != 0)
        return "lib/modules cannot be read";
    key.image_bytes = image.st_size;
    key.image_seconds = image.st_mtim.tv_sec;
    key.image_nanos = image.st_mtim.tv_nsec;
    snprintf(key.jdk_version, sizeof key.jdk_version, "%s", jdk_version);
    return read_build_id() ? nullptr : "libjvm.so was linked without --build-id";
}

SnapshotHeader *snapshot_map(int descriptor, size_t size_bytes)
{
    /* The kernel follows the hint if the range is vacant. */
    void *wanted = meta_pointer(SNAPSHOT_ADDRESS);
    void *start = mmap(wanted, size_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_NORESERVE | (descriptor < 0 ? MAP_ANONYMOUS : 0), descriptor, 0);
    if (start != wanted && start != MAP_FAILED)
        munmap(start, size_bytes);
    return start == wanted ? start : nullptr;
}

static bool only_we_can_write(int descriptor, struct stat *status)
{
    return fstat(descriptor, status) == 0 && (status->st_uid == 0 || status->st_uid == geteuid()) &&
           !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Descriptors are checked rather than paths, so that nothing can be swapped in afterwards. */
static const char *map_checked(int folder, int file)
{
    struct stat status;
    if (!only_we_can_write(folder, &status) || !only_we_can_write(file, &status))
        return "another user can write to it or to its folder";
    SnapshotHeader header;
    if (pread(file, &header, sizeof header, 0) != sizeof header)
        return "it is cut short";
    if (memcmp(&header.key, &key, sizeof key) != 0)
        return "it was not made for this build of Tenure and this JDK";
    if (header.size_bytes != (size_t)status.st_size)
        return "it has the wrong size";
    if (!snapshot_map(file, header.size_bytes))
        return "its addresses are not free";
    mapped = header;
    symbol_adopt_frozen(&mapped.symbols);
    return nullptr;
}

static const char *map_from(const char *folder_path)
{
    int folder = open(folder_path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    int file = folder < 0 ? -1 : openat(folder, SNAPSHOT_NAME, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    const char *problem = file < 0 ? strerror(errno) : map_checked(folder, file);
    if (file >= 0)
        close(file);
    if (folder >= 0)
        close(folder);
    return problem;
}

/* A seeded run must not depend on the snapshot, and the names of hidden classes show where metadata lies.
 * -Xverify:all asks for the checks that a trusted file is parsed without. */
static bool is_wanted(void)
{
    return options.share != SHARE_OFF && !flag_is_set(FLAG_ScheduleSeed) && !flags.BytecodeVerificationLocal;
}

void snapshot_open(const char *java_home, const char *jdk_version)
{
    if (options.share != SHARE_DUMP && !is_wanted())
        return;
    TEXT(folder);
    text_printf(&folder, "%s/" SNAPSHOT_FOLDER, java_home);
    const char *problem = make_key(java_home, jdk_version);
    if (problem && options.share == SHARE_DUMP)
        fail_startup("Cannot make the boot snapshot: %s.", problem);
    if (!problem && options.share != SHARE_DUMP)
        problem = map_from(folder.chars);
    if (problem && options.share == SHARE_ON)
        fail_startup("Cannot use the boot snapshot %s/" SNAPSHOT_NAME ": %s.\n-Xshare:dump makes a new one.",
                     folder.chars, problem);
}

const SnapshotKey *snapshot_key(void)
{
    return &key;
}

int snapshot_compare_classes(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t)((const SnapshotClass *)first)->name, b = (uintptr_t)((const SnapshotClass *)second)->name;
    return (a > b) - (a < b);
}

bool snapshot_holds(const void *pointer)
{
    return (uintptr_t)pointer - SNAPSHOT_ADDRESS < mapped.size_bytes;
}

const ClassFile *snapshot_find_class(const Symbol *module, const Symbol *name)
{
    if (!snapshot_holds(name))
        return nullptr;
    const SnapshotClass *found = bsearch(&(SnapshotClass){.name = name}, mapped.classes, mapped.class_count,
                                         sizeof(SnapshotClass), snapshot_compare_classes);
    return found && found->module == module ? found->file : nullptr;
}
