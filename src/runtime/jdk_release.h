/* jdk_release.h: which JDK a home links to. The launcher shares this file, so it uses nothing else of the VM. */
#ifndef TENURE_RUNTIME_JDK_RELEASE_H
#define TENURE_RUNTIME_JDK_RELEASE_H

#define JDK_FEATURE_VERSION "17"

/* What to do about a JDK that is missing or wrong. It is part of a format, and takes the home. */
#define JDK_ADVICE                                                                  \
    "Install OpenJDK " JDK_FEATURE_VERSION " (Debian: openjdk-" JDK_FEATURE_VERSION \
    "-jdk-headless), then run: %s/lib/link-jdk JDK-FOLDER"

typedef struct {
    char version[128]; /* as in "17.0.15+6-Debian-1deb12u1" */
} JdkRelease;

/* Reads the home's `release` file. If that is missing or names another JDK, says what to do and returns false. */
bool jdk_release_read(const char *home, JdkRelease *release);
#endif
