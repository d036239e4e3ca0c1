/* attach_operations.h: what a client of the attach listener can ask for. */
#ifndef TENURE_DIAG_ATTACH_OPERATIONS_H
#define TENURE_DIAG_ATTACH_OPERATIONS_H
#include "base/text.h"
#include "runtime/options.h"
#include "threads/thread.h"

enum { ATTACH_ARGUMENT_COUNT = 3 };

/* An argument that the client left out is empty. False leaves the reason in `output`, and nothing pending. */
MAY_GC bool attach_operation_run(Thread *t, const char *name, const char *const *arguments, Text *output);

/* What diag/ asks of native/: runs Agent_OnAttach, and gives its result. False has said why it could not be run, in
 * `problem` or with an exception. */
MAY_GC THROWS bool agent_attach(Thread *t, const AgentOption *agent, int *status, Text *problem);
#endif
