/* check.c: see check.h. The messages are the ones that HotSpot's users know. */
#include "runtime/check.h"
#include "linker/describe.h"
#include "linker/loader.h"
#include "runtime/exception.h"

static const char *const exception_names[] = {
    [CHECK_NULL] = JAVA_LANG "NullPointerException",         [CHECK_DIVISOR] = JAVA_LANG "ArithmeticException",
    [CHECK_LENGTH] = JAVA_LANG "NegativeArraySizeException", [CHECK_INDEX] = JAVA_LANG "ArrayIndexOutOfBoundsException",
    [CHECK_CAST] = JAVA_LANG "ClassCastException",           [CHECK_STORE] = JAVA_LANG "ArrayStoreException",
};

MAY_GC void check_raise(Thread *t, Check check, int32_t first, int32_t second)
{
    TEXT(message);
    switch (check) {
    case CHECK_NULL: /* null_message.h makes its message on demand */
        exception_raise(t, exception_names[check], nullptr);
        return;
    case CHECK_DIVISOR:
        text_append(&message, "/ by zero");
        break;
    case CHECK_LENGTH:
        text_printf(&message, "%d", first);
        break;
    case CHECK_INDEX:
        text_printf(&message, "Index %d out of bounds for length %d", first, second);
        break;
    case CHECK_CAST:
        text_append(&message, "class ");
        class_print_name(&message, meta_pointer(first));
        text_append(&message, " cannot be cast to class ");
        class_print_name(&message, meta_pointer(second));
        text_append(&message, " (");
        class_print_origins(&message, meta_pointer(first), meta_pointer(second));
        text_append(&message, ")");
        break;
    case CHECK_STORE:
        class_print_name(&message, meta_pointer(first));
        break;
    }
    exception_raise(t, exception_names[check], "%s", text_chars(&message));
}

Class *check_exception_class(Check check)
{
    return loader_find(loader_boot(), symbol_intern(exception_names[check]));
}
