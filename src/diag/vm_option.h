/* vm_option.h: the flags as jinfo, jcmd and HotSpotDiagnosticMXBean see them: Tenure's own, and then the facts that
 * libraries ask HotSpot for. */
#ifndef TENURE_DIAG_VM_OPTION_H
#define TENURE_DIAG_VM_OPTION_H
#include "base/flags.h"
#include "threads/thread.h"

typedef struct {
    const char *name;
    FlagKind kind;
    const void *value; /* of the kind's FlagType */
    FlagOrigin origin;
    bool is_writable;
} VmOption;

extern const int vm_option_count;

VmOption vm_option_at(int index);

/* -1 if there is none. */
int vm_option_find(const char *name);

/* Appends the option as a command line would give it. */
void vm_option_print(Text *text, int index);
void vm_options_print_changed(Text *text);

/* Appends them all, as -XX:+PrintFlagsFinal shows them. */
void vm_options_print_table(Text *text);

/* Takes 1 and 0 for true and false too. Any failure is an IllegalArgumentException. */
MAY_GC THROWS bool vm_option_set(Thread *t, const char *name, const char *value, FlagOrigin origin);
#endif
