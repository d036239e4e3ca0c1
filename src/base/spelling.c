/* spelling.c: Levenshtein distance, ignoring case. */
#include "base/spelling.h"
#include "base/memory.h"
#include <ctype.h>
#include <string.h>

static size_t edit_distance(const char *typed, size_t typed_length, const char *candidate, size_t length)
{
    AUTO_FREE size_t *row = mem_alloc((length + 1) * sizeof *row);
    for (size_t k = 0; k <= length; k++)
        row[k] = k;
    for (size_t i = 0; i < typed_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t k = 0; k < length; k++) {
            size_t replace = diagonal + (tolower((unsigned char)typed[i]) != tolower((unsigned char)candidate[k]));
            diagonal = row[k + 1];
            row[k + 1] = MIN(replace, MIN(row[k], diagonal) + 1);
        }
    }
    return row[length];
}

void spelling_consider(Spelling *spelling, const char *candidate)
{
    size_t length = strlen(candidate);
    size_t distance = edit_distance(spelling->typed, spelling->typed_length, candidate, length);
    if (distance <= length / 3 && (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = candidate;
        spelling->distance = distance;
    }
}
