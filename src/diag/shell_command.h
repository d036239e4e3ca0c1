/* shell_command.h: runs the commands of -XX:OnError and -XX:OnOutOfMemoryError. */
#ifndef TENURE_DIAG_SHELL_COMMAND_H
#define TENURE_DIAG_SHELL_COMMAND_H

/* Announces it on standard output, runs it with the process id for each %p, and waits for it. Allocates nothing, so a
 * crash report can call it. */
void shell_command_run(const char *pattern);
#endif
