/* null_message.h: says what a NullPointerException was about, from the bytecode alone (JEP 358). */
#ifndef TENURE_RUNTIME_NULL_MESSAGE_H
#define TENURE_RUNTIME_NULL_MESSAGE_H
#include "object/method.h"

/* Appends `Cannot read field "x" because "this.a" is null` or its like. False if the instruction at `pc` dereferences
 * nothing, as when the program made the exception itself. */
bool null_message_print(Text *text, const MethodBody *body, uint32_t pc);
#endif
