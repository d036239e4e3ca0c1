/* main.c: tenure-lab, which measures and tunes garbage collection. docs/lab.md is its manual. */
#include "tools/lab/options.h"

int main(int argc, char **argv)
{
#define AS_POINTER(NAME, name, ...) command_##name,
    static int (*const commands[])(const Options *) = {LAB_COMMANDS(AS_POINTER)};
    Options options = options_parse(argc, argv);
    int exit_code = commands[options.command](&options);
    options_clear(&options);
    return exit_code;
}
