/* store.h: a sweep's folder. docs/lab.md describes its files.
 * Invariant: a run is finished when its record exists. The record is written last and at once, and never replaced. */
#ifndef TENURE_TOOLS_LAB_STORE_H
#define TENURE_TOOLS_LAB_STORE_H
#include "tools/lab/plan.h"
#include "tools/lab/trial.h"

/* Of sweep.json, the records and results.csv. */
enum { STORE_FORMAT = 1 };

#define RESULTS_FILE "results.csv"
#define REPORT_FILE "report.html"

typedef struct {
    bool is_finished;
    Outcome outcome;
    const char *host, *finished_at; /* interned */
} Record;

typedef struct {
    char *folder;
    Plan plan;
    Record *records; /* indexed by the run's number */
    int finished_count;
} Store;

bool store_exists(const char *folder);

/* Reads the plan and the finished runs. Exits if the folder has no sweep, or one in a format that we do not know. */
Store store_open(const char *folder);

/* Makes the folder if need be, and keeps other sweeps and merges out of it until we exit. Exits if it holds results
 * that are no sweep's. */
void store_lock(const char *folder);

/* Starts a sweep in a locked folder, or gives the one that is there more repeats. */
void store_write_plan(const char *folder, const Plan *plan);

/* The caller frees them. `extension` is "json", "gc.log" or "out". */
char *store_path(const Store *store, const char *name);
char *store_run_path(const Store *store, int run, const char *extension);

/* Carries out a run and records it. Returns false if another process has it in hand, or has finished it. */
bool store_run(Store *store, int run, Progress *progress);

/* Takes over a run that is finished there, and not here. */
void store_import(Store *store, const Store *other, int run);

void store_clear(Store *store);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Store, store_clear)
#endif
