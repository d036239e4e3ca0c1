/* exit_files.c: a child that native code has forked leaves its parent's files alone. */
#include "diag/exit_files.h"
#include <unistd.h>

static const char *volatile paths[EXIT_FILE_COUNT];
static volatile pid_t owner;

void exit_files_add(ExitFile which, const char *path)
{
    owner = getpid();
    paths[which] = path;
}

__attribute__((destructor)) void exit_files_remove(void)
{
    for (ExitFile which = 0; which < EXIT_FILE_COUNT; which++) {
        const char *path = paths[which];
        paths[which] = nullptr;
        if (path && owner == getpid())
            unlink(path);
    }
}
