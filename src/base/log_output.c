/* log_output.c: a line goes out in one write, so that it never mixes with the program's own output. */
#include "base/log_output.h"
#include "base/clock.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void append_time(Text *text, const char *format, const struct tm *time)
{
    char formatted[32];
    text_append_bytes(text, formatted, strftime(formatted, sizeof formatted, format, time));
}

static void append_iso_time(Text *text, struct tm *(*split)(const time_t *seconds, struct tm *time))
{
    int64_t nanos = clock_wall_nanos();
    struct tm time;
    split(&(time_t){nanos / NANOS_PER_SECOND}, &time);
    append_time(text, "%FT%T", &time);
    text_printf(text, ".%03" PRId64, nanos % NANOS_PER_SECOND / NANOS_PER_MILLI);
    append_time(text, "%z", &time);
}

void log_print_local_time(Text *text)
{
    append_iso_time(text, localtime_r);
}

char *log_expand_path(const char *name)
{
    Text path = {};
    text_append(&path, "");
    while (*name) {
        if (has_prefix(name, "%p")) {
            text_printf(&path, "%d", getpid());
            name += 2;
        } else if (has_prefix(name, "%t")) {
            struct tm time;
            append_time(&path, "%F_%H-%M-%S", localtime_r(&(time_t){clock_wall_nanos() / NANOS_PER_SECOND}, &time));
            name += 2;
        } else {
            text_append_bytes(&path, name++, 1);
        }
    }
    return path.chars;
}

static void append_archive_path(Text *text, const LogOutput *output, size_t index)
{
    int digits = snprintf(nullptr, 0, "%zu", output->file_count - 1);
    text_printf(text, "%s.%0*zu", output->path, digits, index);
}

/* The first archive that does not exist, or else the oldest. */
static size_t choose_first_archive(const LogOutput *output)
{
    size_t oldest = 0;
    int64_t oldest_nanos = INT64_MAX;
    for (size_t index = 0; index < output->file_count; index++) {
        TEXT(path);
        append_archive_path(&path, output, index);
        struct stat status;
        if (stat(path.chars, &status) != 0)
            return index;
        int64_t nanos = status.st_mtim.tv_sec * NANOS_PER_SECOND + status.st_mtim.tv_nsec;
        if (nanos < oldest_nanos) {
            oldest = index;
            oldest_nanos = nanos;
        }
    }
    return oldest;
}

/* A pipe, a device or a link such as /dev/stdout must stay where it is, and keep what others have written. */
static bool is_special(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool log_output_start_file(LogOutput *output)
{
    if (output->file_count) {
        TEXT(archive);
        append_archive_path(&archive, output, output->next_archive);
        if (rename(output->path, archive.chars) == 0)
            output->next_archive = (output->next_archive + 1) % output->file_count;
        else if (errno != ENOENT)
            return false;
    }
    output->written_bytes = 0;
    int emptying = is_special(output->path) ? 0 : O_TRUNC;
    int descriptor = open(output->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | emptying, 0666);
    if (descriptor < 0)
        return false;
    if (output->descriptor >= 0)
        close(output->descriptor);
    output->descriptor = descriptor;
    return true;
}

bool log_output_open_file(LogOutput *output)
{
    output->path = log_expand_path(output->name);
    output->descriptor = -1;
    if (is_special(output->path))
        output->file_count = 0;
    output->next_archive = choose_first_archive(output);
    return log_output_start_file(output);
}

static void append_decoration(Text *line, LogDecorator decorator, const char *level, const char *tags)
{
    char host[HOST_NAME_MAX + 1] = "";
    int64_t uptime_millis = clock_uptime_nanos() / NANOS_PER_MILLI;
    switch (decorator) {
    case DECORATOR_TIME:
        log_print_local_time(line);
        break;
    case DECORATOR_UTC_TIME:
        append_iso_time(line, gmtime_r);
        break;
    case DECORATOR_UPTIME:
        text_printf(line, "%" PRId64 ".%03" PRId64 "s", uptime_millis / 1000, uptime_millis % 1000);
        break;
    case DECORATOR_TIME_MILLIS:
        text_printf(line, "%" PRId64 "ms", clock_wall_nanos() / NANOS_PER_MILLI);
        break;
    case DECORATOR_UPTIME_MILLIS:
        text_printf(line, "%" PRId64 "ms", uptime_millis);
        break;
    case DECORATOR_TIME_NANOS:
        text_printf(line, "%" PRId64 "ns", clock_monotonic_nanos());
        break;
    case DECORATOR_UPTIME_NANOS:
        text_printf(line, "%" PRId64 "ns", clock_uptime_nanos());
        break;
    case DECORATOR_HOST_NAME:
        gethostname(host, sizeof host - 1);
        text_append(line, host);
        break;
    case DECORATOR_PROCESS_ID:
        text_printf(line, "%d", getpid());
        break;
    case DECORATOR_THREAD_ID:
        text_printf(line, "%d", gettid());
        break;
    case DECORATOR_LEVEL:
        text_append(line, level);
        break;
    default:
        text_append(line, tags);
    }
}

void log_output_write(LogOutput *output, const char *level, const char *tags, const char *message)
{
    TEXT(line);
    for (LogDecorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (!(output->decorators >> decorator & 1))
            continue;
        text_append(&line, "[");
        size_t start = line.length;
        append_decoration(&line, decorator, level, tags);
        uint8_t width = (uint8_t)(line.length - start);
        output->widths[decorator] = MAX(output->widths[decorator], width);
        text_printf(&line, "%*s]", output->widths[decorator] - width, "");
    }
    text_printf(&line, "%s%s\n", output->decorators ? " " : "", message);

    /* A line that cannot be written is lost: the program goes on. */
    int written = dprintf(output->descriptor, "%s", line.chars);
    output->written_bytes += (size_t)MAX(written, 0);
    if (output->file_count && output->file_limit_bytes && output->written_bytes >= output->file_limit_bytes)
        log_output_start_file(output);
}
