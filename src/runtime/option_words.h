/* option_words.h: gathers the VM's options from all their sources, in the order in which they apply. */
#ifndef TENURE_RUNTIME_OPTION_WORDS_H
#define TENURE_RUNTIME_OPTION_WORDS_H
#include "base/flags.h"
#include "base/vector.h"

typedef struct {
    char *text;
    FlagOrigin origin;
} Word;

typedef VECTOR(Word) Words;

/* The file of -XX:Flags, JAVA_TOOL_OPTIONS, `arguments`, _JAVA_OPTIONS; each -XX:VMOptionsFile gives way to its file's
 * words. False appends the reason to `problem`. The caller frees the words either way. */
bool option_words_gather(Words *words, const char *const *arguments, size_t count, Text *problem);

void option_words_free(Words *words);
#endif
