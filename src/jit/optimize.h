/* optimize.h: the pipeline of passes, as the command line sees it. */
#ifndef TENURE_JIT_OPTIMIZE_H
#define TENURE_JIT_OPTIMIZE_H

/* Whether PrintIR and DisablePasses name only passes that they can apply to. If not, says so on standard error. */
bool passes_check_flags(void);
#endif
