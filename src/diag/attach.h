/* attach.h: the listener that jcmd, jstack, jmap, jinfo and the Attach API talk to. It does not exist until a client
 * asks for it, by making the file .attach_pid<pid> and sending SIGQUIT. Only the VM's own user is served. */
#ifndef TENURE_DIAG_ATTACH_H
#define TENURE_DIAG_ATTACH_H
#include "base/defs.h"

/* At start-up: removes the socket of an earlier process with our id, and listens at once if SIGQUIT cannot ask. */
void attach_initialize(void);

/* For SIGQUIT. False if no client has asked. */
bool attach_answer_signal(void);
#endif
