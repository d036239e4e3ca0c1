/* options_fuzzer.c: the VM's options and -Xlog's grammar. Each line of the input is a word, and what follows a NUL is
 * the content of any file that they name. The script sends the VM's calls that touch files here, so none is touched. */
#include "base/flags.h"
#include "base/log.h"
#include "fuzzer.h"
#include "runtime/options.h"
#include <errno.h>
#include <fcntl.h>

enum { MAX_LOG_FILES = 4 }; /* outputs last for ever */

static const uint8_t *file_data;
static size_t file_size;

FILE *fuzz_fopen(const char *path, const char *mode);
int fuzz_open(const char *path, int mode, ...);
int fuzz_rename(const char *from, const char *to);

FILE *fuzz_fopen(const char *path, const char *mode)
{
    return fopen(file_of_input(file_data, file_size), mode);
}

int fuzz_open(const char *path, int mode, ...)
{
    static int count;
    errno = EMFILE;
    return count < MAX_LOG_FILES && ++count ? open("/dev/null", O_WRONLY) : -1;
}

int fuzz_rename(const char *from, const char *to)
{
    return 0;
}

/* The table of properties only grows, and parses nothing. */
const char *options_property(const char *key)
{
    return nullptr;
}

void options_set_property(const char *key, const char *value)
{
    touch((const uint8_t *)key, strlen(key));
    touch((const uint8_t *)value, strlen(value));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (memmem(data, size, "help", strlen("help")))
        return 0; /* -Xlog:help ends the process */
    TEXT(text);
    text_append_bytes(&text, data, size);
    size_t words_size = MIN(strlen(text.chars) + 1, size);
    file_data = data + words_size;
    file_size = size - words_size;
    VECTOR(const char *) words = {};
    for (char *rest = text.chars, *word; (word = strsep(&rest, "\n"));)
        VECTOR_PUSH(&words, mem_copy_string(word)); /* each in a block of its own, for the sanitizer */
    options_parse(words.items, words.count, size % 2);

    TEXT(report);
    options_print_vm_arguments(&report);
    log_print_configuration(&report);
    LOG(LOG_GC, LEVEL_INFO, "a line");
    VECTOR_FOR_EACH (word, &words)
        mem_free((char *)*word);
    VECTOR_FREE(&words);
    while (options.vm_arguments.count)
        mem_free((char *)VECTOR_POP(&options.vm_arguments));
    for (FlagId id = 0; id < FLAG_COUNT; id++)
        flag_reset(id);
    return 0;
}
