/* boot.h: starts the VM and the class library, and shuts them down. */
#ifndef TENURE_RUNTIME_BOOT_H
#define TENURE_RUNTIME_BOOT_H
#include "object/handle.h"

/* Makes the heap, and makes the calling pthread the RUNNING main thread. Runs no Java code. */
Thread *boot_create_vm(void);

/* Runs the class library's start-up, as far as the modules, and then the system class loader. A failure ends the
 * process with 1. */
MAY_GC void boot_start_library(Thread *t);
MAY_GC void boot_start_system_loader(Thread *t);

/* Reports a pending exception, and ends the process with 1. */
void boot_fail_if_pending(Thread *t);

/* Loads one of the JDK's modules, which need not be in the boot layer. */
MAY_GC THROWS bool boot_load_module(Thread *t, const char *name);

/* The group "main", which attached threads join by default. */
Handle boot_main_thread_group(void);

/* Waits for the other non-daemon threads, then runs the shutdown hooks. */
MAY_GC void boot_run_shutdown(Thread *t);
#endif
