/* flag_option.h: the -XX options. */
#ifndef TENURE_RUNTIME_FLAG_OPTION_H
#define TENURE_RUNTIME_FLAG_OPTION_H
#include "base/flags.h"

/* Applies what follows "-XX:": +Name, -Name or Name=value. False appends the reason to `problem`. */
bool flag_option_apply(const char *setting, FlagOrigin origin, Text *problem);

/* Names, in one line, the flags so far that only HotSpot has. */
void flag_option_report_ignored(void);

/* Checks the ranges of the flags that no room checks for itself. */
bool flag_option_check_ranges(Text *problem);
#endif
