/* register_form.h: translates hand-made bytecode, and prints the result for comparison. */
#ifndef TENURE_TESTS_REGISTER_FORM_H
#define TENURE_TESTS_REGISTER_FORM_H
#include "classfile/bytecodes.h"
#include "interp/code.h"
#include "object/domain.h"
#include "unit.h"

#define BYTES(...) .code = (const uint8_t[]){__VA_ARGS__}, .length = sizeof((const uint8_t[]){__VA_ARGS__})
#define U2(value) (uint8_t)((unsigned)(value) >> 8), (uint8_t)(value)
#define U4(value) U2((unsigned)(value) >> 16), U2(value)

/* The pool's one member, `static Object callee(Object)`. */
enum { CALLEE = 4 };

/* As a static method of a class that has nothing else. */
static inline Code *translate(const char *descriptor, Bytecode bytecode)
{
    static Domain domain = {.arena.is_metadata = true};
    static Class object, holder = {.super = &object, .domain = &domain};
    static uint8_t tags[] = {0, CONSTANT_UTF8, CONSTANT_UTF8, CONSTANT_NAME_AND_TYPE, CONSTANT_METHODREF};
    static Constant constants[] = {[3] = {.first = 1, .second = 2}, [CALLEE] = {.second = 3}};
    static ClassFile file = {.tags = tags, .constants = constants};
    static ConstantPool pool = {.holder = &holder, .file = &file};
    holder.name = SYMBOL("Example");
    constants[1].symbol = meta_address(SYMBOL("callee"));
    constants[2].symbol = meta_address(SYMBOL("(Ljava/lang/Object;)Ljava/lang/Object;"));

    Method *method = ARENA_NEW(&domain.arena, Method, 1);
    *method = (Method){.holder = &holder,
                       .name = SYMBOL("run"),
                       .descriptor = symbol_intern(descriptor),
                       .body = ARENA_NEW(&domain.arena, MethodBody, 1),
                       .access = ACC_STATIC,
                       .argument_slots = descriptor_parameter_slots(descriptor),
                       .result_type = descriptor_type(descriptor_result(descriptor))};
    bytecode.max_stack = 4;
    *method->body = (MethodBody){method, &pool, arena_copy(&domain.arena, &bytecode, sizeof bytecode), nullptr};
    return code_translate(nullptr, method->body);
}

static inline uint32_t instruction_number(const Code *code, MetaAddress address)
{
    uint32_t number = 0;
    for (const Unit *ip = code->instructions; meta_address(ip) < address; ip += op_decode(ip).length)
        number++;
    return number;
}

/* An instruction reads "OP destination= sources #first-word @targets;", a target being an instruction's number. */
static inline void assert_instructions(const Code *code, const char *expected)
{
    TEXT(text);
    for (const Unit *ip = code->instructions; ip < code->instructions + code->length; ip += op_decode(ip).length) {
        Decoded decoded = op_decode(ip);
        text_printf(&text, "%s%s", text.length ? "; " : "", op_info[decoded.op].name);
        if (decoded.destination)
            text_printf(&text, " %u=", slot_of_unit(*decoded.destination));
        for (uint32_t i = 0; i < decoded.source_count; i++)
            text_printf(&text, " %u", slot_of_unit(decoded.sources[i]));
        if (op_info[decoded.op].immediates && unit_word(decoded.immediates))
            text_printf(&text, " #%d", (int32_t)unit_word(decoded.immediates));
        for (size_t i = 0; i < decoded.target_count; i++)
            text_printf(&text, " @%u", instruction_number(code, unit_word(decoded.targets + 2 * i)));
    }
    assert_string_equal(text_chars(&text), expected);
}
#endif
