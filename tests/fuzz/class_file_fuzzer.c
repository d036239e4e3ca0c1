/* class_file_fuzzer.c: the class file parser, and the readers of what it leaves in the bytes. */
#include "classfile/class_file.h"
#include "fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    SCRATCH_ARENA(arena);
    ClassError error = {};
    ParseOptions options = {.is_privileged = size % 2, .allows_preview = true};
    const ClassFile *file = class_file_parse(&arena, (Bytes){data, (uint32_t)size}, options, &error);
    GUARANTEE(file ? !error.error_class : error.error_class && error.message.length);
    text_free(&error.message);
    if (!file)
        return 0;
    Bytes again = class_file_bytes(&arena, file);
    GUARANTEE(again.length == size && memcmp(again.data, data, size) == 0);
    Bytes signature = attribute_find(file, file->attributes, SYMBOL("Signature"));
    touch(signature.data, signature.length);
    for (const MemberInfo *method = file->methods; method != file->methods + file->method_count; method++) {
        Bytes exceptions = attribute_find(file, method->attributes, SYMBOL("Exceptions"));
        touch(exceptions.data, exceptions.length);
        if (method->bytecode) {
            bytecode_line_number(file, method->bytecode, method->bytecode->length - 1);
            bytecode_local_name(file, method->bytecode, 0, 0);
        }
    }
    class_file_release(file);
    return 0;
}
