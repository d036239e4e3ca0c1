/* jar_fuzzer.c: the reader of jars on the boot class path. The seeds hold the classes a/A and B. */
#include "classfile/class_source.h"
#include "fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"a/A", "B", "absent"};
    ClassSource *source = class_source_open(file_of_input(data, size));
    for (size_t i = 0; source && i < COUNT_OF(names); i++) {
        SCRATCH_ARENA(arena);
        Bytes bytes = class_source_find_class(source, names[i], &arena);
        touch(bytes.data, bytes.length);
    }
    if (source)
        class_source_close(source);
    return 0;
}
