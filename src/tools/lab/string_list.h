/* string_list.h: arrays that own their strings and end in NULL, so that `pdata` serves as an argv. */
#ifndef TENURE_TOOLS_LAB_STRING_LIST_H
#define TENURE_TOOLS_LAB_STRING_LIST_H
#include <glib.h>

GPtrArray *strings_new(void);
G_GNUC_PRINTF(2, 3) void strings_add(GPtrArray *strings, const char *format, ...);
#endif
