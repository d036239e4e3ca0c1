/* interpreter.h: runs register form. */
#ifndef TENURE_INTERP_INTERPRETER_H
#define TENURE_INTERP_INTERPRETER_H
#include "interp/frame.h"

/* Runs from the thread's anchor until a frame returns, or an exception unwinds, to the newest entry frame. */
MAY_GC THROWS void interpreter_run(Thread *t);
#endif
