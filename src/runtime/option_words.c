/* option_words.c: see option_words.h. */
#include "runtime/option_words.h"
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPTIONS_FILE "-XX:VMOptionsFile="
#define FLAGS_FILE "-XX:Flags="

/* Where some words are written. */
typedef struct {
    const char *name;
    FlagOrigin origin;
    bool is_file;
} Source;

static bool add_word(Words *words, const char *text, Source source, Text *problem);

/* Splits at white space outside quotes, and drops the quotes. A file of flags has comments, and leaves out "-XX:". */
static bool add_text(Words *words, const char *next, Source source, Text *problem)
{
    bool has_flags = source.origin == ORIGIN_CONFIG_FILE;
    while (*next) {
        if (isspace((unsigned char)*next) || (has_flags && *next == '#')) {
            next = *next == '#' ? strchrnul(next, '\n') : next + 1;
            continue;
        }
        TEXT(word);
        text_append(&word, has_flags ? "-XX:" : "");
        while (*next && !isspace((unsigned char)*next)) {
            bool is_quoted = *next == '"' || *next == '\'';
            const char *last = is_quoted ? strchr(next + 1, *next) : next;
            if (!last) {
                text_printf(problem, "Unmatched quote in %s", source.name);
                return false;
            }
            text_append_bytes(&word, next + is_quoted, is_quoted ? (size_t)(last - next - 1) : 1);
            next = last + 1;
        }
        if (!add_word(words, text_chars(&word), source, problem))
            return false;
    }
    return true;
}

static bool add_file(Words *words, const char *path, FlagOrigin origin, Text *problem)
{
    FILE *file = fopen(path, "re");
    AUTO_FREE char *text = nullptr;
    ssize_t length = file ? getdelim(&text, &(size_t){}, '\0', file) : -1;
    bool is_read = file && feof(file);
    if (!is_read)
        text_printf(problem, "Could not read options file '%s': %s", path,
                    length < 0 ? strerror(errno) : "it holds NUL bytes; save it as UTF-8");
    if (file)
        fclose(file);
    if (!is_read || length < 0)
        return is_read;
    const char *start = has_prefix(text, UTF8_BYTE_ORDER_MARK) ? text + strlen(UTF8_BYTE_ORDER_MARK) : text;
    return add_text(words, start, (Source){path, origin, .is_file = true}, problem);
}

static bool add_word(Words *words, const char *text, Source source, Text *problem)
{
    if (!has_prefix(text, OPTIONS_FILE)) {
        VECTOR_PUSH(words, (Word){mem_copy_string(text), source.origin});
        return true;
    }
    if (!source.is_file)
        return add_file(words, text + strlen(OPTIONS_FILE), source.origin, problem);
    text_printf(problem, "The options file '%s' may not refer to another: %s", source.name, text);
    return false;
}

static bool add_variable(Words *words, const char *name, Text *problem)
{
    const char *text = secure_getenv(name);
    if (!text || !*text)
        return true;
    fprintf(stderr, "Picked up %s: %s\n", name, text);
    return add_text(words, text, (Source){.name = name, .origin = ORIGIN_ENVIRONMENT}, problem);
}

/* The last -XX:Flags counts, and all other options override its file. */
static bool prepend_flags_file(Words *words, Text *problem)
{
    const char *path = nullptr;
    VECTOR_FOR_EACH (word, words)
        if (has_prefix(word->text, FLAGS_FILE))
            path = word->text + strlen(FLAGS_FILE);
    if (!path)
        return true;
    Words others = *words;
    *words = (Words){};
    bool is_good = add_file(words, path, ORIGIN_CONFIG_FILE, problem);
    VECTOR_FOR_EACH (word, &others)
        VECTOR_PUSH(words, *word);
    VECTOR_FREE(&others);
    return is_good;
}

bool option_words_gather(Words *words, const char *const *arguments, size_t count, Text *problem)
{
    bool is_good = add_variable(words, "JAVA_TOOL_OPTIONS", problem);
    for (size_t i = 0; is_good && i < count; i++)
        is_good = add_word(words, arguments[i], (Source){.origin = ORIGIN_COMMAND_LINE}, problem);
    return is_good && add_variable(words, "_JAVA_OPTIONS", problem) && prepend_flags_file(words, problem);
}

void option_words_free(Words *words)
{
    VECTOR_FOR_EACH (word, words)
        mem_free(word->text);
    VECTOR_FREE(words);
}
