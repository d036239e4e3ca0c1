/* snapshot_dump.c: see snapshot_dump.h. */
#include "runtime/snapshot_dump.h"
#include "interp/saved_code.h"
#include "linker/loader.h"
#include "object/known.h"
#include "runtime/boot.h"
#include "runtime/call.h"
#include "runtime/java_string.h"
#include "runtime/options.h"
#include "runtime/snapshot_writer.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void snapshot_dump_prepare(void)
{
    TEXT(path);
    text_printf(&path, "%s/lib/training.jar", options.java_home);
    if (access(path.chars, R_OK) != 0)
        fail_startup("Cannot make the boot snapshot: %s: %s.", path.chars, strerror(errno));
    options_set_property("java.class.path", path.chars);
    TEXT(folder);
    text_printf(&folder, "%s/" SNAPSHOT_FOLDER, options.java_home);
    struct stat status;
    if (stat(folder.chars, &status) == 0 && status.st_mode & (S_IWGRP | S_IWOTH))
        fail_startup("Cannot make the boot snapshot: it would not be used, since other users can write to %s.",
                     folder.chars);
}

/* As the launcher would, so that the launcher's Java code is in the snapshot too. */
MAY_GC static void run_training(Thread *t)
{
    enum { LAUNCH_CLASS = 1 };
    HANDLE_SCOPE(t);
    Class *helper = loader_load(t, loader_boot(), SYMBOL("sun/launcher/LauncherHelper"));
    boot_fail_if_pending(t);
    Handle name = handle_new(t, string_from_utf8(t, "Training"));
    boot_fail_if_pending(t);
    Slot mirror = call_named(t, helper, SYMBOL("checkAndLoadMain"), SYMBOL("(ZILjava/lang/String;)Ljava/lang/Class;"),
                             true, LAUNCH_CLASS, name);
    boot_fail_if_pending(t);
    call_named(t, mirror_class(ref_decode(mirror.ref)), SYMBOL("main"), SYMBOL("([Ljava/lang/String;)V"), NULL_HANDLE);
    boot_fail_if_pending(t);
}

/* The page cache keeps a large write as one piece, and a process that touches any of that gets all of it. */
static bool write_durably(int file, const char *bytes, size_t size_bytes)
{
    for (ssize_t written; size_bytes; bytes += written, size_bytes -= (size_t)written)
        if ((written = write(file, bytes, MIN(size_bytes, 64 * KB))) < 0)
            return false;
    return fchmod(file, 0644) == 0 && fsync(file) == 0;
}

/* A reader sees the old file or the new one, and a process that has mapped the old one keeps it. */
static void replace_file(const SnapshotHeader *header)
{
    TEXT(path);
    TEXT(draft);
    text_printf(&path, "%s/" SNAPSHOT_FOLDER "/" SNAPSHOT_NAME, options.java_home);
    text_printf(&draft, "%s.XXXXXX", path.chars);
    int file = mkostemp(draft.chars, O_CLOEXEC);
    if (file >= 0 && write_durably(file, (const char *)header, header->size_bytes) && close(file) == 0 &&
        rename(draft.chars, path.chars) == 0)
        return;
    int error = errno;
    if (file >= 0)
        unlink(draft.chars);
    fail_startup("Cannot write the boot snapshot %s: %s.", path.chars, strerror(error));
}

MAY_GC void snapshot_dump(Thread *t)
{
    if (!saved_code_suits_flags() || options.agents.count || options.patches.count)
        fail_startup("-Xshare:dump cannot go with options that change the JDK's classes or their translation, such as "
                     "agents and -Xint.");
    SnapshotHeader *header = snapshot_map(-1, SNAPSHOT_MAX_BYTES);
    if (!header)
        fail_startup("Cannot make the boot snapshot: its addresses are not free.");
    run_training(t);
    snapshot_write(t, header);
    boot_fail_if_pending(t);
    replace_file(header);
}
