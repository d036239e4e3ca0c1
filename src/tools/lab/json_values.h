/* json_values.h: figures and text as Jansson's values. */
#ifndef TENURE_TOOLS_LAB_JSON_VALUES_H
#define TENURE_TOOLS_LAB_JSON_VALUES_H
#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* JSON has no NaN: a figure that was not measured is null. */
json_t *json_figure(double value);
double json_figure_value(const json_t *value);

/* Bytes that are not UTF-8 become U+FFFD. */
json_t *json_text(const char *text);
json_t *json_texts(char *const *texts);
#endif
