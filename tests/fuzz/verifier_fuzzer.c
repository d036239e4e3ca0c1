/* verifier_fuzzer.c: the verifier, with the JDK and the folder FUZZ_CLASSES as its world. Most mutations stay inside
 * one method, so that they get past the parser. What it accepts goes into the folder FUZZ_ACCEPTED, to be run. */
#include "../unit/jdk_classes.h"
#include "classfile/bytecodes.h"
#include "fuzzer.h"
#include <stdlib.h>

enum { MAX_ACCEPTED_FILES = 20000 };

static bool is_mutant_of_a_method;

static void mutate_code(uint8_t *code, uint32_t length, uint64_t *seed)
{
    uint32_t at = random_below(seed, length), other = random_below(seed, length);
    switch (random_below(seed, 4)) {
    case 0:
        code[at] = (uint8_t)random_below(seed, BC_JSR_W + 1);
        break;
    case 1: /* a neighbouring opcode has the same length, and a neighbouring operand may suit */
        code[at] = (uint8_t)(code[at] + random_below(seed, 9) - 4);
        break;
    case 2:
        memmove(code + at, code + other, 1 + random_below(seed, MIN(length - MAX(at, other), 6)));
        break;
    default:
        LLVMFuzzerMutate(code, length, length);
    }
}

/* The file's pointers lead into the input. */
static void mutate_method(const Bytecode *bytecode, uint64_t *seed)
{
    enum { SIZES_BEFORE_CODE = 8, HANDLER_BYTES = 8 };
    uint8_t *code = (uint8_t *)bytecode->code, *map = (uint8_t *)bytecode->stack_map;
    uint32_t choice = random_below(seed, 8), handler_bytes = bytecode->handler_count * HANDLER_BYTES;
    if (choice == 0)
        code[1 + 2 * (int)random_below(seed, 2) - SIZES_BEFORE_CODE] += random_below(seed, 5) - 2;
    else if (choice == 1 && handler_bytes)
        code[bytecode->length + 2 + (random_below(seed, handler_bytes) | 1)] += random_below(seed, 9) - 4;
    else if (choice == 2 && map && read_u32(map))
        map[4 + random_below(seed, read_u32(map))] += random_below(seed, 9) - 4;
    else
        mutate_code(code, bytecode->length, seed);
}

static const ClassFile *parse(Arena *arena, const uint8_t *data, size_t size)
{
    ClassError error = {};
    const ClassFile *file = class_file_parse(arena, (Bytes){data, (uint32_t)size}, (ParseOptions){}, &error);
    text_free(&error.message);
    return file;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    SCRATCH_ARENA(arena);
    uint64_t state = (seed | UINT64_C(1) << 32) * UINT64_C(0x9E3779B97F4A7C15);
    const ClassFile *file = random_below(&state, 8) ? parse(&arena, data, size) : nullptr;
    const Bytecode *bytecode =
        file && file->method_count ? file->methods[random_below(&state, file->method_count)].bytecode : nullptr;
    is_mutant_of_a_method = bytecode;
    if (bytecode)
        mutate_method(bytecode, &state);
    if (file)
        class_file_release(file);
    return bytecode ? size : LLVMFuzzerMutate(data, size, max_size);
}

static void keep_accepted(const uint8_t *data, size_t size)
{
    static uint64_t count, seed = 1;
    const char *folder = getenv("FUZZ_ACCEPTED");
    /* A reservoir: each accepted mutant has the same chance to stay. */
    uint64_t number = count < MAX_ACCEPTED_FILES ? count : random_below(&seed, (uint32_t)count);
    count++;
    if (!folder || number >= MAX_ACCEPTED_FILES)
        return;
    TEXT(path);
    text_printf(&path, "%s/%05u", folder, (unsigned)number);
    FILE *file = fopen(path.chars, "we");
    GUARANTEE(file && fwrite(data, size, 1, file) == 1 && fclose(file) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!more_classes && getenv("FUZZ_CLASSES"))
        more_classes = class_source_open(getenv("FUZZ_CLASSES"));
    SCRATCH_ARENA(arena);
    const ClassFile *file = parse(&arena, data, size);
    if (!file)
        return 0;
    /* The linker loads the superclass first, and gives older files to the JDK's libverify. */
    if (file->major_version >= VERSION_6 && file->super_class &&
        jdk_class(constant_text(file, file->super_class)->chars)) {
        TEXT(loaded);
        ClassError error = {};
        if (verify_against_jdk(file, &loaded, &error) && is_mutant_of_a_method)
            keep_accepted(data, size);
        text_free(&error.message);
    }
    class_file_release(file);
    return 0;
}
