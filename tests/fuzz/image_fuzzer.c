/* image_fuzzer.c: the reader of lib/modules. The file is "mapped" into a block, whose ends the sanitizer knows. */
#include "base/memory.h"
#include "classfile/class_source.h"
#include "fuzzer.h"

void *fuzz_mmap(void *address, size_t size, int protection, int kind, int file, off_t offset);
int fuzz_munmap(void *address, size_t size);

void *fuzz_mmap(void *address, size_t size, int protection, int kind, int file, off_t offset)
{
    void *block = mem_alloc(size);
    GUARANTEE(pread(file, block, size, offset) == (ssize_t)size);
    return block;
}

int fuzz_munmap(void *address, size_t size)
{
    mem_free(address);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"java/lang/Object", "java/lang/Packed", "java/lang/Absent"};
    TEXT(problem);
    Image *image = image_open(file_of_input(data, size), &problem);
    GUARANTEE(!image != !problem.length);
    if (!image)
        return 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        SCRATCH_ARENA(arena);
        Bytes bytes = image_find_class(image, "java.base", names[i], &arena);
        touch(bytes.data, bytes.length);
    }
    image_close(image);
    return 0;
}
