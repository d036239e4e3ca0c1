/* schedule_log.c: see schedule_log.h. Each line is written at once, since the run may be killed. */
#include "threads/schedule_log.h"
#include "base/flags.h"
#include "base/map.h"
#include "base/random.h"
#include "object/known.h"
#include "runtime/backtrace.h"
#include "threads/schedule_strategy.h"
#include "threads/thread_status.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEY_BITS = 48, MAX_LOGGED_STEPS = 100000 };

static FILE *log_file;
static Map choices; /* by key */
static Map visits;  /* by thread, yield point and kind */
static Text outside_inputs;

static void parse_choices(const char *list)
{
    for (const char *at = list; *at;) {
        char *colon, *end;
        uint64_t key = strtoull(at, &colon, 16);
        uint64_t value = *colon == ':' ? strtoull(colon + 1, &end, 10) : 0;
        if (!key || !value || value > UINT32_MAX || (*end && *end != ','))
            fail_startup("ScheduleChoices takes KEY:VALUE pairs with commas, as tenure-stress prints them, not '%.40s'",
                         at);
        map_put(&choices, (void *)key, (void *)value);
        at = end + (*end == ',');
    }
}

void schedule_log_open(void)
{
    if (flag_is_set(FLAG_ScheduleChoices) && !flags.ScheduleChoices)
        flags.ScheduleChoices = ""; /* an empty list asks for the usual schedule */
    if (flags.ScheduleChoices)
        parse_choices(flags.ScheduleChoices);
    if (!flags.ScheduleLog)
        return;
    log_file = fopen(flags.ScheduleLog, "we");
    if (!log_file)
        fail_startup("Cannot write the ScheduleLog %s: %s", flags.ScheduleLog, strerror(errno));
    setlinebuf(log_file);
}

void schedule_log_close(void)
{
    if (log_file)
        fclose(log_file);
    log_file = nullptr;
}

void schedule_log_strategy(void)
{
    if (!log_file)
        return;
    TEXT(strategy);
    strategy_describe(&strategy);
    fprintf(log_file, "strategy\t%s\n", strategy.chars);
}

uint64_t choice_key(const Seat *seat, ChoiceKind kind)
{
    if (!log_file && !choices.count)
        return 0;
    void *place = (void *)(random_mix((uint64_t)seat->number << 32 | seat->site, kind) | 1);
    uintptr_t visit = (uintptr_t)map_get(&visits, place) + 1;
    map_put(&visits, place, (void *)visit);
    return random_mix((uintptr_t)place, visit) >> (64 - KEY_BITS) | 1;
}

uint32_t choice_find(uint64_t key, uint32_t proposed)
{
    return flags.ScheduleChoices ? (uint32_t)(uintptr_t)map_get(&choices, (void *)key) : proposed;
}

bool schedule_log_is_on(void)
{
    return log_file && schedule.has_begun;
}

/* An endless run must not fill the disk. */
static bool has_room(void)
{
    static uint32_t line_count;
    if (!schedule_log_is_on() || line_count > MAX_LOGGED_STEPS)
        return false;
    if (++line_count > MAX_LOGGED_STEPS)
        fputs("truncated\n", log_file);
    return line_count <= MAX_LOGGED_STEPS;
}

void choice_record(uint64_t key, uint32_t value)
{
    if (has_room())
        fprintf(log_file, "choice\t%" PRIx64 ":%u\n", key, value);
}

/* Keeps what was appended after `start` within one field of one line. */
static void blank_controls(Text *text, size_t start)
{
    for (size_t i = start; i < text->length; i++)
        text->chars[i] = iscntrl((unsigned char)text->chars[i]) ? ' ' : text->chars[i];
}

void schedule_log_append_name(Text *text, const Thread *thread)
{
    size_t start = text->length;
    thread_print_name(text, thread);
    blank_controls(text, start);
}

static bool is_in_program(BacktraceFrame frame)
{
    return !((const MethodBody *)meta_pointer(frame.body))->method->holder->is_trusted;
}

/* Frees the trace. */
static void append_place(Text *text, Backtrace *trace, const char *separator)
{
    VECTOR_FOR_EACH (frame, trace) {
        if (frame != trace->items && !is_in_program(*frame))
            continue;
        text_append(text, frame == trace->items ? "" : separator);
        size_t start = text->length;
        backtrace_print_frame(text, *frame);
        blank_controls(text, start);
        if (is_in_program(*frame))
            break;
    }
    VECTOR_FREE(trace);
}

void schedule_log_append_place(Text *text, Thread *thread, const char *separator)
{
    Backtrace trace = {};
    FRAMES_FOR_EACH (frame, thread) {
        if (method_is_hidden(frame.body->method))
            continue;
        VECTOR_PUSH(&trace, (BacktraceFrame){meta_address(frame.body), frame.pc});
        if (!frame.body->method->holder->is_trusted)
            break;
    }
    append_place(text, &trace, separator);
}

static void write_line(const char *kind, Thread *thread, const char *what)
{
    TEXT(line);
    text_printf(&line, "%s\t%s", kind, what);
    blank_controls(&line, strlen(kind) + 1);
    if (thread) {
        text_append(&line, "\t");
        schedule_log_append_name(&line, thread);
        text_append(&line, "\t");
        schedule_log_append_place(&line, thread, "\t");
    }
    fprintf(log_file, "%s\n", line.chars);
}

void schedule_log_step(Thread *thread, bool is_chosen, const char *what)
{
    if (has_room())
        write_line(is_chosen ? "chosen" : "step", thread, what);
}

void schedule_log_deadlock(void)
{
    if (log_file)
        write_line("failure", nullptr, "deadlock");
}

void schedule_log_uncaught(Thread *t, const Object *exception)
{
    if (!log_file)
        return;
    TEXT(line);
    class_print_name(&line, object_class(exception));
    blank_controls(&line, 0);
    text_append(&line, "\t");
    schedule_log_append_name(&line, t);
    text_append(&line, "\t");
    Backtrace trace = {};
    for (uint32_t i = 0; i < backtrace_depth(exception); i++)
        VECTOR_PUSH(&trace, backtrace_frame(exception, i));
    append_place(&line, &trace, "\t");
    fprintf(log_file, "failure\tuncaught %s\n", line.chars);
    schedule_log_close();
}

void schedule_log_outside(const char *what)
{
    if (strstr(text_chars(&outside_inputs), what))
        return;
    text_printf(&outside_inputs, "%s%s", outside_inputs.length ? "; " : "", what);
    if (log_file)
        write_line("outside", nullptr, what);
}

const char *schedule_log_outside_inputs(void)
{
    return text_chars(&outside_inputs);
}
