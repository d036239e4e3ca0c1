#include "tools/lab/store.h"
#include "tools/common/tool.h"
#include "tools/lab/files.h"
#include "tools/lab/json_values.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define PLAN_FILE "sweep.json"
#define RUNS_FOLDER "runs"

static bool folder_has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    return file_exists(path);
}

bool store_exists(const char *folder)
{
    return folder_has(folder, PLAN_FILE);
}

char *store_path(const Store *store, const char *name)
{
    return g_build_filename(store->folder, name, nullptr);
}

char *store_run_path(const Store *store, int run, const char *extension)
{
    g_autofree char *name = g_strdup_printf(RUNS_FOLDER "/%04d.%s", run, extension);
    return store_path(store, name);
}

static json_t *read_versioned(const char *path)
{
    json_error_t error;
    json_t *json = json_load_file(path, 0, &error);
    if (!json)
        tool_fail(TOOL_EXIT_FAILURE, "cannot read %s: %s", path, error.text);
    json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (format != STORE_FORMAT)
        tool_fail(TOOL_EXIT_FAILURE, "%s is in format %lld, and this tenure-lab reads format %d.", path, format,
                  STORE_FORMAT);
    return json;
}

static void write_versioned(const char *path, json_t *contents)
{
    g_autoptr(json_t) json = json_pack("{s:i}", "format", STORE_FORMAT);
    json_object_update_new(json, contents);
    file_write_json(path, json);
}

static void write_record(const Store *store, int run, const Record *record)
{
    g_auto(Setting) setting = plan_setting(&store->plan, run);
    json_t *measures = json_object();
    for (int i = 0; i < MEASURE_COUNT; i++)
        json_object_set_new(measures, measure_names[i], json_figure(record->outcome.measures[i]));
    g_autofree char *path = store_run_path(store, run, "json");
    write_versioned(path, json_pack("{s:s, s:s, s:s, s:o, s:s, s:o}", "setting", setting.label, "status",
                                    status_names[record->outcome.status], "detail", record->outcome.detail, "host",
                                    json_text(record->host), "finished", record->finished_at, "measures", measures));
}

static void read_record(Store *store, int run)
{
    g_autofree char *path = store_run_path(store, run, "json");
    if (!file_exists(path))
        return;
    g_autoptr(json_t) json = read_versioned(path);
    g_auto(Setting) setting = plan_setting(&store->plan, run);
    const char *label = "", *status = "", *detail = "", *host = "", *finished_at = "";
    json_t *measures = nullptr;
    json_unpack(json, "{s:s, s:s, s:s, s:s, s:s, s:o}", "setting", &label, "status", &status, "detail", &detail, "host",
                &host, "finished", &finished_at, "measures", &measures);
    Record record = {true, {0}, g_intern_string(host), g_intern_string(finished_at)};
    while (record.outcome.status < STATUS_COUNT && strcmp(status, status_names[record.outcome.status]) != 0)
        record.outcome.status++;
    if (!measures || record.outcome.status == STATUS_COUNT || strcmp(label, setting.label) != 0)
        tool_fail(TOOL_EXIT_FAILURE, "%s is not a record of this sweep. Delete it to have the run done again.", path);
    g_strlcpy(record.outcome.detail, detail, sizeof record.outcome.detail);
    for (int i = 0; i < MEASURE_COUNT; i++)
        record.outcome.measures[i] = json_figure_value(json_object_get(measures, measure_names[i]));
    store->records[run] = record;
    store->finished_count++;
}

Store store_open(const char *folder)
{
    if (!store_exists(folder))
        tool_fail(TOOL_EXIT_FAILURE, "%s holds no sweep: it has no " PLAN_FILE ".", folder);
    Store store = {.folder = g_strdup(folder)};
    g_autofree char *path = store_path(&store, PLAN_FILE);
    g_autoptr(json_t) json = read_versioned(path);
    if (!plan_from_json(json, &store.plan))
        tool_fail(TOOL_EXIT_FAILURE, "%s is damaged: it does not describe a sweep.", path);
    int run_count = plan_run_count(&store.plan);
    store.records = g_new0(Record, run_count + 1);
    for (int run = 1; run <= run_count; run++)
        read_record(&store, run);
    return store;
}

/* Returns -1 if another process has the lock. A file system without locks leaves it to the user. */
static int lock_file(const char *path)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        tool_fail(TOOL_EXIT_FAILURE, "cannot write %s: %s", path, g_strerror(errno));
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return fd;
    close(fd);
    return -1;
}

static void make_folder(const char *path)
{
    if (g_mkdir_with_parents(path, 0777) != 0)
        tool_fail(TOOL_EXIT_FAILURE, "cannot make the folder %s: %s", path, g_strerror(errno));
}

void store_lock(const char *folder)
{
    for (const char **name = (const char *[]){RESULTS_FILE, REPORT_FILE, RUNS_FOLDER, nullptr}; *name; name++)
        if (folder_has(folder, *name) && !store_exists(folder))
            tool_fail(TOOL_EXIT_FAILURE,
                      "%s already holds %s, and no sweep to resume. Nothing was overwritten: choose another --out.",
                      folder, *name);
    make_folder(folder);
    g_autofree char *path = g_build_filename(folder, ".lock", nullptr);
    if (lock_file(path) < 0)
        tool_fail(TOOL_EXIT_FAILURE, "another tenure-lab is at work in %s.", folder);
}

void store_write_plan(const char *folder, const Plan *plan)
{
    g_autofree char *path = g_build_filename(folder, PLAN_FILE, nullptr);
    write_versioned(path, plan_to_json(plan));
}

static void make_runs_folder(const Store *store)
{
    g_autofree char *path = store_path(store, RUNS_FOLDER);
    make_folder(path);
}

static void carry_out(Store *store, int run, Progress *progress)
{
    g_auto(Setting) setting = plan_setting(&store->plan, run);
    g_autofree char *log_path = store_run_path(store, run, "gc.log"), *output_path = store_run_path(store, run, "out");
    Outcome outcome = trial_run(&(Trial){&store->plan.job, setting.jvm, (const char **)setting.flags->pdata,
                                         store->plan.timeout_seconds, progress, setting.label, log_path, output_path});
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *finished_at = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    write_record(store, run, &(Record){true, outcome, g_get_host_name(), finished_at});
    trial_announce(progress, setting.label, &outcome);
}

/* The lock's file goes only once the record exists, so whoever locks an unlinked one finds the record. */
bool store_run(Store *store, int run, Progress *progress)
{
    make_runs_folder(store);
    g_autofree char *lock_path = store_run_path(store, run, "lock"), *record_path = store_run_path(store, run, "json");
    int lock = lock_file(lock_path);
    if (lock < 0)
        return false;
    bool is_ours = !file_exists(record_path);
    if (is_ours)
        carry_out(store, run, progress);
    unlink(lock_path);
    close(lock);
    read_record(store, run);
    return is_ours;
}

void store_import(Store *store, const Store *other, int run)
{
    make_runs_folder(store);
    for (const char **extension = (const char *[]){"out", "gc.log", "json", nullptr}; *extension; extension++) {
        g_autofree char *from = store_run_path(other, run, *extension), *to = store_run_path(store, run, *extension);
        if (file_exists(from))
            file_copy(from, to);
    }
    read_record(store, run);
}

void store_clear(Store *store)
{
    g_free(store->folder);
    plan_clear(&store->plan);
    g_free(store->records);
}
