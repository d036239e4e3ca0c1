#include "tools/lab/log_files.h"
#include "tools/lab/log_json.h"
#include "tools/lab/string_list.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 16, MAX_LINE_BYTES = 1 << 14 };

#define ARCHIVE_SUFFIX "\\.[0-9]+(\\.gz)?$"

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *log_files_with_archives(const char *path)
{
    GPtrArray *paths = strings_new();
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, nullptr);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));)
        if (g_str_has_prefix(entry, name) &&
            g_regex_match_simple("^" ARCHIVE_SUFFIX, entry + strlen(name), G_REGEX_RAW, 0))
            strings_add(paths, "%s%s", path, entry + strlen(name));
    g_ptr_array_sort(paths, compare_names);
    strings_add(paths, "%s", path);
    return paths;
}

typedef struct {
    char chars[MAX_LINE_BYTES + 1];
    size_t length;
    bool follows_text; /* so JSON lines would only say the same again */
} Line;

static void end_line(Line *line, guint16 file, GArray *events)
{
    LogEvent event;
    line->chars[line->length] = '\0';
    log_json_unwrap(line->chars);
    if (line->length && log_line_parse(line->chars, &event)) {
        event.file = file;
        g_array_append_val(events, event);
        line->follows_text |= event.kind == EVENT_PAUSE;
    } else if (!line->follows_text) {
        log_json_parse(line->chars, file, events);
    }
    line->length = 0;
}

/* NUL bytes are dropped: truncating a log that is still being written leaves a run of them, and UTF-16, as PowerShell
 * redirects output, is ASCII without them. Of an overlong line the end is kept, which is where the VM's words are. */
static void read_lines(gzFile input, guint16 file, GArray *events)
{
    Line line = {.length = 0};
    char chunk[CHUNK_BYTES];
    for (int count; (count = gzread(input, chunk, sizeof chunk)) > 0;) {
        for (const char *at = chunk; at < chunk + count; at++) {
            if (*at == '\n' || *at == '\r')
                end_line(&line, file, events);
            else if (*at)
                line.chars[line.length++] = *at;
            if (line.length == MAX_LINE_BYTES) {
                line.length /= 2;
                memcpy(line.chars, line.chars + line.length, line.length);
            }
        }
    }
    end_line(&line, file, events);
}

bool log_file_read(LogFile *file, guint16 number, GArray *events, GError **error)
{
    struct stat status;
    int fd = strcmp(file->path, "-") == 0 ? dup(STDIN_FILENO) : open(file->path, O_RDONLY | O_CLOEXEC);
    gzFile input = fd >= 0 && fstat(fd, &status) == 0 ? gzdopen(fd, "r") : nullptr;
    const char *problem = g_strerror(errno);
    if (input) {
        file->modified_seconds = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
        file->is_archive = g_regex_match_simple(ARCHIVE_SUFFIX, file->path, G_REGEX_RAW, 0);
        read_lines(input, number, events);
        int code;
        gzerror(input, &code);
        problem = code == Z_ERRNO ? g_strerror(errno) : "the compressed data is damaged";
        gzclose(input);
        if (code == Z_OK || code == Z_BUF_ERROR) /* the second: cut off */
            return true;
    }
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "cannot read %s: %s", file->path, problem);
    return false;
}
