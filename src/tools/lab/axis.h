/* axis.h: one --vary: a name, its values, and the JVM options that they stand for. */
#ifndef TENURE_TOOLS_LAB_AXIS_H
#define TENURE_TOOLS_LAB_AXIS_H
#include <glib.h>

typedef struct {
    char *name; /* "Xmx", "MaxTenuringThreshold", "Dproperty.name" or "flags" */
    GStrv values;
} Axis;

/* Reads "NAME=A,B". Returns NULL, or a complaint that the caller frees. The axis needs clearing either way. */
char *axis_parse(const char *text, Axis *axis);
void axis_clear(Axis *axis);

/* Whether a value, such as 1.5x, is a multiple of the smallest heap. */
bool axis_has_multiples(const Axis *axis);

/* The size that a value stands for; NaN if it is none. */
double axis_value_bytes(const Axis *axis, const char *value, int min_heap_mb);

void axis_add_flags(const Axis *axis, const char *value, int min_heap_mb, GPtrArray *flags);
#endif
