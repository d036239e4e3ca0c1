/* defs.c: the two ways in which the VM stops with a message. */
#include "base/defs.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void report(const char *heading, const char *format, va_list arguments)
{
    fflush(stdout);
    fputs(heading, stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("Tenure: internal error: ", format, arguments);
    va_end(arguments);
    abort();
}

void fail_startup(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report("Error occurred during initialization of VM\n", format, arguments);
    va_end(arguments);
    _exit(1);
}
