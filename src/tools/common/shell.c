#include "tools/common/shell.h"
#include <glib.h>

/* As the first word, NAME=value would be an assignment. */
static bool is_plain(const char *word, bool is_first)
{
    return *word && !word[strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=.,/:@%")] &&
           !(is_first && strchr(word, '='));
}

char *shell_join(const char *const *words)
{
    GString *command = g_string_new(nullptr);
    for (const char *const *word = words; *word; word++) {
        g_autofree char *quoted = is_plain(*word, word == words) ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(command, "%s%s", word == words ? "" : " ", quoted);
    }
    return g_string_free(command, FALSE);
}
