/* files.h: writes files so that a kill or a power cut leaves the old contents or the new. Failure is fatal. */
#ifndef TENURE_TOOLS_LAB_FILES_H
#define TENURE_TOOLS_LAB_FILES_H
#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

void file_write(const char *path, const char *bytes, size_t length);
void file_copy(const char *from, const char *to);
void file_write_json(const char *path, const json_t *value);
bool file_exists(const char *path);

/* JSON has no NaN: a figure that was not measured is null. */
json_t *json_figure(double value);
double json_figure_value(const json_t *value);

/* Bytes that are not UTF-8 become U+FFFD. */
json_t *json_text(const char *text);
json_t *json_texts(char *const *texts);
#endif
