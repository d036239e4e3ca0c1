/* library.h: the JDK's native libraries that the VM loads for itself. */
#ifndef TENURE_NATIVE_LIBRARY_H
#define TENURE_NATIVE_LIBRARY_H

/* Loads lib/libjava.so, or ends in fail_startup. */
void library_load_libjava(void);

/* The address of a symbol of libjava, or NULL. */
void *library_find_in_libjava(const char *name);
#endif
