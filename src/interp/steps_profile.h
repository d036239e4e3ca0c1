/* steps_profile.h: counting for the compiler, and the ways into compiled code and back. */
#ifndef TENURE_INTERP_STEPS_PROFILE_H
#define TENURE_INTERP_STEPS_PROFILE_H
#include "interp/steps_control.h"

STEP(COUNT_ENTRY)
{
    advance(next, length);
}
STEP(ENTER_COMPILED)
{
    advance(next, length);
}
STEP(COUNT_LOOP)
{
    advance(next, length);
}
STEP(COUNT_BLOCK)
{
    advance(next, length);
}
STEP(PROFILE_RECEIVER)
{
    advance(next, length);
}
STEP(EXIT_TO_COMPILED)
{
    advance(next, length);
}
#endif
