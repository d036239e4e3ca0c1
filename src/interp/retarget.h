/* retarget.h: the interpreter's part in redefining classes. */
#ifndef TENURE_INTERP_RETARGET_H
#define TENURE_INTERP_RETARGET_H
#include "interp/code.h"

/* Shows the register form of each of the class's methods that has one, obsolete bodies included. */
void class_visit_code(const Class *cls, void (*visit)(const Code *code));

/* While the world is stopped: leads each call site and dispatch cache to its method's present body. */
void retarget_calls(void);
#endif
