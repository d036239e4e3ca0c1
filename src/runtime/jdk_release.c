/* jdk_release.c: a `release` file has lines of KEY="value". */
#include "runtime/jdk_release.h"
#include <limits.h>
#include <stdio.h>
#include <string.h>

bool jdk_release_read(const char *home, JdkRelease *release)
{
    char path[PATH_MAX + sizeof "/release"];
    snprintf(path, sizeof path, "%s/release", home);
    FILE *file = fopen(path, "re");
    if (!file) {
        fprintf(stderr, "Error: Tenure cannot find its JDK: %s: %m\n" JDK_ADVICE "\n", path, home);
        return false;
    }
    release->version[0] = '\0';
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (sscanf(line, "JAVA_RUNTIME_VERSION=\"%127[^\"]", release->version) == 1)
            break;
        sscanf(line, "JAVA_VERSION=\"%127[^\"]", release->version);
    }
    fclose(file);
    size_t digits = strspn(release->version, "0123456789");
    if (digits == strlen(JDK_FEATURE_VERSION) && strncmp(release->version, JDK_FEATURE_VERSION, digits) == 0)
        return true;
    fprintf(stderr, "Error: Tenure runs on JDK " JDK_FEATURE_VERSION ", but %s says \"%s\".\n" JDK_ADVICE "\n", path,
            release->version, home);
    return false;
}
