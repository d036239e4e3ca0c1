/* verifier.c: takes each method through the static checks, then through its instructions in order (JVMS 4.10.1.6). */
#include "classfile/attribute.h"
#include "classfile/verify_method.h"

static void record_error(Verifier *verifier, const char *error_class, const char *format, va_list arguments)
{
    if (verifier->types->has_failed_to_load)
        return;
    Text *message = &verifier->error->message;
    verifier->error->error_class = error_class;
    text_vprintf(message, format, arguments);
    text_printf(message, "\nException Details:\n  Location:\n    %s.%s%s @%u: ", verifier->file->name->chars,
                verifier->method->name->chars, verifier->method->descriptor->chars, verifier->pc);
    const Bytecode *bytecode = verifier->bytecode;
    if (verifier->pc < bytecode->length && bytecode->code[verifier->pc] < BYTECODE_COUNT)
        bytecode_print_name(message, bytecode->code[verifier->pc]);
    else
        text_append(message, "<invalid>");
}

bool verify_fail(Verifier *verifier, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_error(verifier, VERIFY_ERROR, format, arguments);
    va_end(arguments);
    return false;
}

bool verify_fail_format(Verifier *verifier, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_error(verifier, CLASS_FORMAT_ERROR, format, arguments);
    va_end(arguments);
    return false;
}

bool verify_fail_type(Verifier *verifier, VerifyType found, VerifyType wanted, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_error(verifier, VERIFY_ERROR, format, arguments);
    va_end(arguments);
    if (verifier->error->error_class) {
        Text *message = &verifier->error->message;
        text_append(message, "\n  Reason:\n    Type ");
        type_print(message, found);
        text_append(message, " is not assignable to ");
        type_print(message, wanted);
    }
    return false;
}

static bool find_instructions(Verifier *verifier)
{
    const Bytecode *bytecode = verifier->bytecode;
    for (uint32_t pc = 0; pc < bytecode->length;) {
        uint8_t opcode = bytecode->code[pc];
        Instruction instruction = {.length = opcode < BYTECODE_COUNT ? bytecode_info[opcode].length : 0};
        bool is_plain = instruction.length && instruction.length <= bytecode->length - pc;
        if (!is_plain && !bytecode_decode(bytecode, pc, &instruction)) {
            verifier->pc = pc;
            return verify_fail(verifier, "Bad instruction");
        }
        verifier->points[pc].starts_instruction = true;
        pc += instruction.length;
    }
    return true;
}

static bool ends_instruction(const Verifier *verifier, uint32_t pc)
{
    return pc == verifier->bytecode->length || verify_starts_instruction(verifier, pc);
}

static bool check_handler(Verifier *verifier, const ExceptionHandler *handler)
{
    if (!verify_starts_instruction(verifier, handler->start_pc))
        return verify_fail_format(verifier, "Illegal exception table start_pc %u", handler->start_pc);
    if (!ends_instruction(verifier, handler->end_pc))
        return verify_fail_format(verifier, "Illegal exception table end_pc %u", handler->end_pc);
    if (!verify_starts_instruction(verifier, handler->handler_pc))
        return verify_fail_format(verifier, "Illegal exception table handler_pc %u", handler->handler_pc);
    if (!handler->catch_type)
        return true;
    VerifyType caught = type_named(constant_text(verifier->file, handler->catch_type));
    VerifyType throwable = type_named(SYMBOL("java/lang/Throwable"));
    return type_is_assignable(verifier->types, caught, throwable) ||
           verify_fail_type(verifier, caught, throwable,
                            "Catch type is not a subclass of Throwable in exception handler %u", handler->handler_pc);
}

/* Also lists each handler, in table order, at the PC where its range starts. */
static bool check_handlers(Verifier *verifier)
{
    const Bytecode *bytecode = verifier->bytecode;
    for (uint32_t i = 0; i < bytecode->handler_count; i++) {
        if (!check_handler(verifier, &bytecode->handlers[i]))
            return false;
    }
    verifier->next_handler = ARENA_NEW(verifier->arena, uint16_t, bytecode->handler_count);
    verifier->active_handlers = ARENA_NEW(verifier->arena, uint16_t, bytecode->handler_count);
    for (uint16_t number = bytecode->handler_count; number; number--) {
        CodePoint *start = &verifier->points[bytecode->handlers[number - 1].start_pc];
        verifier->next_handler[number - 1] = start->first_handler;
        start->first_handler = number;
    }
    return true;
}

static bool check_variable_ranges(Verifier *verifier)
{
    DebugRows rows = debug_rows(verifier->file, verifier->bytecode, ATTRIBUTE_LocalVariableTable);
    for (const uint8_t *row; (row = debug_rows_next(&rows));) {
        LocalVariable variable = local_variable_of(row);
        if (!verify_starts_instruction(verifier, variable.start_pc))
            return verify_fail_format(verifier, "Illegal local variable table start_pc %u", variable.start_pc);
        if (!ends_instruction(verifier, variable.start_pc + variable.length))
            return verify_fail_format(verifier, "Illegal local variable table length %u", variable.length);
    }
    return true;
}

static bool enter_method(Verifier *verifier)
{
    const MemberInfo *method = verifier->method;
    MapFrame frame = {.is_this_uninitialized = method->name == SYMBOL("<init>") && verifier->file->super_class};
    if (!(method->access & ACC_STATIC))
        frame.locals =
            locals_append(verifier->arena, nullptr,
                          frame.is_this_uninitialized ? VERIFY_UNINITIALIZED_THIS : type_named(verifier->file->name));
    const MethodTypes *types = types_of_method(verifier->types, method->descriptor);
    for (uint32_t i = 0; i < types->parameter_count; i++)
        frame.locals = locals_append(verifier->arena, frame.locals, types->parameters[i]);
    verifier->result = types->result;
    state_load(verifier, &frame);
    return stack_map_read(verifier, frame);
}

static bool check_flow(Verifier *verifier)
{
    const Bytecode *bytecode = verifier->bytecode;
    bool falls_through = true;
    for (Instruction instruction; bytecode_decode(bytecode, verifier->pc, &instruction);
         verifier->pc += instruction.length) {
        const MapFrame *frame = verifier->points[verifier->pc].frame;
        if (!frame && !falls_through)
            return verify_fail(verifier, "Expecting a stack map frame");
        if (frame && falls_through && !state_falls_into(verifier, frame))
            return false;
        if (frame)
            state_load(verifier, frame);
        if ((bytecode->handler_count && !state_reaches_handlers(verifier)) ||
            !verify_instruction(verifier, &instruction))
            return false;
        falls_through = !bytecode_ends_flow(instruction.opcode);
    }
    return !falls_through || verify_fail(verifier, "Control flow falls through code end");
}

static bool verify_method(TypeSystem *types, const MemberInfo *method, ClassError *error)
{
    const Bytecode *bytecode = method->bytecode;
    SCRATCH_ARENA(arena);
    AUTO_FREE VerifyType *slots = mem_alloc((bytecode->max_locals + bytecode->max_stack + 1U) * sizeof *slots);
    Verifier verifier = {.types = types,
                         .file = types->file,
                         .error = error,
                         .method = method,
                         .bytecode = bytecode,
                         .arena = &arena,
                         .points = ARENA_NEW(&arena, CodePoint, bytecode->length),
                         .locals = slots,
                         .stack = slots + bytecode->max_locals};
    return find_instructions(&verifier) && check_handlers(&verifier) && check_variable_ranges(&verifier) &&
           enter_method(&verifier) && check_flow(&verifier);
}

bool verify_class_file(const ClassFile *file, const VerifierHost *host, ClassError *error)
{
    TypeSystem types __attribute__((cleanup(type_system_free))) = {.file = file, .host = host};
    error->error_class = nullptr;
    for (uint32_t i = 0; i < file->method_count; i++) {
        if (file->methods[i].bytecode && !verify_method(&types, &file->methods[i], error))
            return false;
    }
    return true;
}
