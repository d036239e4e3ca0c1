/* shell_command.c: see shell_command.h. Not system(), which ignores the SIGQUIT that tools send. */
#include "diag/shell_command.h"
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Two characters become a process id, which has at most seven digits. */
enum { MOST_GROWTH = 4 };

static void say(int file, const char *before, const char *text, const char *after)
{
    const char *parts[] = {before, text, after};
    for (size_t i = 0; i < sizeof parts / sizeof *parts && write(file, parts[i], strlen(parts[i])) >= 0; i++)
        continue;
}

void shell_command_run(const char *pattern)
{
    char command[MOST_GROWTH * strlen(pattern) + 1], *end = command;
    for (const char *mark; (mark = strstr(pattern, "%p")); pattern = mark + 2)
        end += sprintf(end, "%.*s%d", (int)(mark - pattern), pattern, getpid());
    memcpy(end, pattern, strlen(pattern) + 1);
    say(STDOUT_FILENO, "#   Executing /bin/sh -c \"", command, "\"...\n");
    pid_t child;
    int error = posix_spawn(&child, "/bin/sh", nullptr, nullptr, (char *[]){"sh", "-c", command, nullptr}, environ);
    if (error)
        say(STDERR_FILENO, "Tenure warning: Cannot run /bin/sh: ", strerrordesc_np(error), "\n");
    else
        TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
}
