/* jdk_release.h: which JDK a home links to. The launcher shares this file, so it uses nothing else of the VM. */
#ifndef TENURE_RUNTIME_JDK_RELEASE_H
#define TENURE_RUNTIME_JDK_RELEASE_H
#include <stdbool.h>

#define JDK_FEATURE_VERSION "17"

typedef struct {
    char version[128]; /* as in "17.0.15+6-Debian-1deb12u1" */
} JdkRelease;

/* Reads the home's `release` file. If that is missing or names another JDK, says what to do and returns false. */
bool jdk_release_read(const char *home, JdkRelease *release);
#endif
