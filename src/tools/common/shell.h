/* shell.h: writes a command so that a POSIX shell reads the same words back. */
#ifndef TENURE_TOOLS_COMMON_SHELL_H
#define TENURE_TOOLS_COMMON_SHELL_H

/* `words` ends in NULL. Only the words that need quotes get them. The caller frees the result with g_free. */
char *shell_join(const char *const *words);
#endif
