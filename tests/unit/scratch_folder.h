/* scratch_folder.h: a cmocka fixture that runs a test in an empty folder, and files in it. */
#ifndef TENURE_TESTS_SCRATCH_FOLDER_H
#define TENURE_TESTS_SCRATCH_FOLDER_H
#include "unit.h"
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static inline int scratch_enter(void **folder)
{
    *folder = strdup(P_tmpdir "/tenure-test-XXXXXX");
    return mkdtemp(*folder) ? chdir(*folder) : -1;
}

static inline int scratch_remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    return remove(path);
}

static inline int scratch_leave(void **folder)
{
    int result = nftw(*folder, scratch_remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*folder);
    return result;
}

/* Makes the folders on the way too. */
static inline void scratch_write(const char *path, const char *contents)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char *folder = strndup(path, (size_t)(slash - path));
        mkdir(folder, 0700);
        free(folder);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(contents, file);
    fclose(file);
}

/* Valid until the next call. */
static inline const char *scratch_read(const char *path)
{
    static char contents[4096];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    contents[fread(contents, 1, sizeof contents - 1, file)] = '\0';
    fclose(file);
    return contents;
}

#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)
#endif
