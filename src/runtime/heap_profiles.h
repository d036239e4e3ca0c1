/* heap_profiles.h: switches the profiles of the heap on, and logs them. */
#ifndef TENURE_RUNTIME_HEAP_PROFILES_H
#define TENURE_RUNTIME_HEAP_PROFILES_H

/* Once the options are read: a profile's flag and its -Xlog selection each imply the other. */
void heap_profiles_configure(void);

/* At exit. */
void heap_profiles_log(void);
#endif
