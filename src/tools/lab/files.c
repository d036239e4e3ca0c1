#include "tools/lab/files.h"
#include "tools/common/tool.h"

void file_write(const char *path, const char *bytes, size_t length)
{
    GError *error = nullptr;
    if (!g_file_set_contents_full(path, bytes, (gssize)length,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666, &error))
        tool_fail(TOOL_EXIT_FAILURE, "cannot write %s: %s", path, error->message);
}

void file_copy(const char *from, const char *to)
{
    GError *error = nullptr;
    g_autoptr(GMappedFile) source = g_mapped_file_new(from, FALSE, &error);
    if (!source)
        tool_fail(TOOL_EXIT_FAILURE, "%s", error->message);
    file_write(to, g_mapped_file_get_contents(source) ?: "", g_mapped_file_get_length(source));
}

void file_write_json(const char *path, const json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    g_autofree char *lines = g_strconcat(text, "\n", nullptr);
    file_write(path, lines, strlen(lines));
}

bool file_exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}
