#include "tools/stress/report.h"
#include "tools/common/duration.h"
#include <stdio.h>

enum {
    SHOWN_OUTPUT_LINES = 200,
    SHOWN_STEPS = 40, /* of more, only those near a choice or the end */
    NEARBY_STEPS = 3,
    SHOWN_CHOICES = 20,
};

static const char *plural(gint64 count)
{
    return count == 1 ? "" : "s";
}

void report_no_failure(SearchLimits limits, SearchResult result)
{
    g_autofree char *time = duration_format(result.seconds);
    printf("No failure in %" G_GINT64_FORMAT " run%s (%s). To go on: --first-seed %" G_GINT64_FORMAT "\n",
           result.seed_count, plural(result.seed_count), time, limits.first_seed + result.seed_count);
}

static void print_output(const GString *output)
{
    if (!output->len)
        return;
    const char *end = output->str + output->len - (output->str[output->len - 1] == '\n');
    const char *start = end;
    for (int lines = 0; start > output->str && lines < SHOWN_OUTPUT_LINES;)
        lines += *--start == '\n';
    printf("\n%s:\n    ", start > output->str ? "The end of its output" : "Its output");
    for (start += start > output->str; start < end; start++) {
        putchar(*start);
        if (*start == '\n')
            fputs("    ", stdout);
    }
    putchar('\n');
}

void report_failure(const Program *program, SearchResult result)
{
    const Run *run = result.failure;
    g_autofree char *failure = run_describe_failure(run);
    g_autofree char *time = duration_format(result.seconds);
    g_autofree char *command = run_replay_command(program, run, false);
    printf("Seed %" G_GINT64_FORMAT " fails: %s\n", run->seed, failure);
    printf("Found in %" G_GINT64_FORMAT " run%s (%s), by %s.\n", result.seed_count, plural(result.seed_count), time,
           run->strategy);
    print_output(run->child.out);
    printf("\nTo replay it:\n    %s\n", command);
    for (guint i = 0; i < run->outside_inputs->len; i++)
        printf("%s    %s\n", i ? "" : "\nOutside input may spoil a replay:\n",
               (const char *)run->outside_inputs->pdata[i]);
    fflush(stdout);
}

static bool is_chosen(const Run *run, guint index)
{
    return g_str_equal(((char **)run->steps->pdata[index])[STEP_KIND], "chosen");
}

static bool is_shown(const Run *run, guint index, bool shows_choices)
{
    guint count = run->steps->len;
    if (index + (shows_choices && count > SHOWN_STEPS ? NEARBY_STEPS : SHOWN_STEPS) >= count)
        return true;
    for (guint i = index - MIN(index, NEARBY_STEPS); shows_choices && i <= index + 1; i++)
        if (is_chosen(run, i))
            return true;
    return false;
}

static void print_step(char mark, guint number, char **fields, const char *verb)
{
    printf("  %c %3u. %s %s%s\n", mark, number, fields[STEP_THREAD], verb, fields[STEP_WHAT]);
    for (char **frame = fields + STEP_FIRST_FRAME; *frame && **frame; frame++)
        printf("             %s %s\n", frame == fields + STEP_FIRST_FRAME ? "at" : "from", *frame);
}

static void print_steps(const Run *run)
{
    guint hidden = 0, count = run->steps->len;
    for (guint i = 0; i < count; i++) {
        if (!is_shown(run, i, run->choices->len <= SHOWN_CHOICES)) {
            hidden++;
            continue;
        }
        if (hidden)
            printf("         (%u step%s)\n", hidden, plural(hidden));
        hidden = 0;
        print_step(is_chosen(run, i) ? '*' : ' ', i + 1, run->steps->pdata[i], "");
    }
    g_autofree char *failure = run_describe_failure(run);
    if (run->is_truncated)
        puts("         (more steps than the log holds)");
    if (run->failure && g_strv_length(run->failure) > STEP_FIRST_FRAME)
        print_step(' ', count + 1, run->failure, "dies of an ");
    else
        printf("    %3u. %s\n", count + 1, failure);
}

void report_interleaving(const Program *program, const Run *original, const Shrunk *shrunk)
{
    const Run *run = shrunk && shrunk->run ? shrunk->run : original;
    guint count = run->choices->len;
    if (shrunk && !shrunk->run)
        puts("\nThe same choices did not fail again, so the run depends on something that the seed does not decide.");
    if (run == original)
        printf("\nThe interleaving, not shrunk. Each thread runs up to its step; * marks the seed's choices:\n");
    else if (count == 0)
        printf("\nIt fails with no forced switch at all. Each thread runs up to its step:\n");
    else
        printf(
            "\nThe interleaving, shrunk from %u choice%s to %u%s. Each thread runs up to its step; * marks a choice:\n",
            original->choices->len, plural(original->choices->len), count,
            shrunk->is_minimal ? "" : " when the time ran out");
    print_steps(run);
    if (run != original && count <= SHOWN_CHOICES) {
        g_autofree char *command = run_replay_command(program, run, true);
        printf("\nTo replay just that:\n    %s\n", command);
    }
}
