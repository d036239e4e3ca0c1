/* dead_variables.h: keeps, for each variable and place, the most that it alone led to in any one collection, summed
 * over all frames. */
#ifndef TENURE_RUNTIME_DEAD_VARIABLES_H
#define TENURE_RUNTIME_DEAD_VARIABLES_H
#include "base/text.h"

/* While the domains still list their classes. */
void dead_variables_unload(void);

/* Appends the profile of -XX:+ProfileDeadSlots: a line for each variable and source line, the largest first. */
void dead_variables_print(Text *text);
#endif
