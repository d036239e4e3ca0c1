/* deadlock.h: the report with which a seeded run ends when it can go no further. */
#ifndef TENURE_DIAG_DEADLOCK_H
#define TENURE_DIAG_DEADLOCK_H

/* Sets scheduler_deadlock_hooks. */
void deadlock_install_hooks(void);
#endif
