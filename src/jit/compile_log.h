/* compile_log.h: what the compiler tells the user: PrintCompilation, PrintAssembly and the map for perf.
 * Locking: the caller holds LOCK_COMPILER. */
#ifndef TENURE_JIT_COMPILE_LOG_H
#define TENURE_JIT_COMPILE_LOG_H
#include "jit/installed.h"

/* `replaced` may be NULL. */
void compile_log_installed(const Installed *installed, const Compilation *compilation, const Installed *replaced);
void compile_log_stub(const Method *method);
void compile_log_failure(const Compilation *compilation, uint32_t number, const char *reason);
void compile_log_fate(const Installed *installed, const char *fate, const char *reason);

/* Appends "java.lang.String::indexOf". */
void method_print_short_name(Text *text, const Method *method);
#endif
