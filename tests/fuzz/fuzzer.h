/* fuzzer.h: libFuzzer's interface, and what the harnesses share. */
#ifndef TENURE_TESTS_FUZZER_H
#define TENURE_TESTS_FUZZER_H
#include "base/defs.h"
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* The path of a file in memory that holds the input, until the next call. */
static inline const char *file_of_input(const uint8_t *data, size_t size)
{
    static int file = -1;
    static char path[32];
    if (file < 0) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    GUARANTEE(ftruncate(file, (off_t)size) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    return path;
}

/* Reads every byte, so that the sanitizer checks them. */
static inline void touch(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; bytes && i < size; i++)
        (void)((const volatile uint8_t *)bytes)[i];
}
#endif
