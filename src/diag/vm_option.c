/* vm_option.c: reads and changes flags in a running VM. */
#include "diag/vm_option.h"
#include "diag/heap_dump.h"
#include "runtime/exception.h"
#include <stdlib.h>

static const FlagTypeBOOL yes = true, no = false;
static const FlagTypeINT object_alignment = OBJECT_ALIGNMENT;

#define FACT(name, kind, value) {name, FLAG_KIND_##kind, &(value), ORIGIN_DEFAULT, false}

/* No option changes these. The collector passes for Serial, as its beans do. */
static const VmOption facts[] = {
    FACT("CompactStrings", BOOL, yes),
    FACT("ObjectAlignmentInBytes", INT, object_alignment),
    FACT("UseCompressedClassPointers", BOOL, yes),
    FACT("UseCompressedOops", BOOL, yes),
    FACT("UseG1GC", BOOL, no),
    FACT("UseParallelGC", BOOL, no),
    FACT("UseSerialGC", BOOL, yes),
    FACT("UseShenandoahGC", BOOL, no),
    FACT("UseZGC", BOOL, no),
};

const int vm_option_count = FLAG_COUNT + COUNT_OF(facts);

/* Whether the VM reads the flag afresh at each use. */
static bool is_writable(FlagId id)
{
    return id == FLAG_HeapDumpOnOutOfMemoryError || id == FLAG_HeapDumpPath || id == FLAG_HeapDumpGzipLevel ||
           id == FLAG_PrintClassHistogram || id == FLAG_PrintConcurrentLocks ||
           id == FLAG_ShowCodeDetailsInExceptionMessages;
}

VmOption vm_option_at(int index)
{
    if (index >= FLAG_COUNT)
        return facts[index - FLAG_COUNT];
    const FlagInfo *info = &flag_info[index];
    return (VmOption){info->name, info->kind, (const char *)&flags + info->offset, flag_origin(index),
                      is_writable(index)};
}

int vm_option_find(const char *name)
{
    int index = vm_option_count;
    while (index-- && strcmp(vm_option_at(index).name, name) != 0)
        continue;
    return index;
}

void vm_option_print(Text *text, int index)
{
    VmOption option = vm_option_at(index);
    if (option.kind == FLAG_KIND_BOOL) {
        text_printf(text, "-XX:%c%s", *(const FlagTypeBOOL *)option.value ? '+' : '-', option.name);
        return;
    }
    text_printf(text, "-XX:%s=", option.name);
    flag_print_typed_value(text, option.kind, option.value);
}

void vm_options_print_changed(Text *text)
{
    for (FlagId id = 0; id < FLAG_COUNT; id++) {
        if (flag_origin(id) != ORIGIN_DEFAULT) {
            vm_option_print(text, id);
            text_append(text, " ");
        }
    }
    text_append(text, "\n");
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(((const VmOption *)first)->name, ((const VmOption *)second)->name);
}

void vm_options_print_table(Text *text)
{
    VmOption sorted[FLAG_COUNT + COUNT_OF(facts)];
    for (int i = 0; i < vm_option_count; i++)
        sorted[i] = vm_option_at(i);
    qsort(sorted, COUNT_OF(sorted), sizeof *sorted, compare_names);
    text_append(text, "[Global flags]\n");
    for (const VmOption *option = sorted; option < sorted + COUNT_OF(sorted); option++)
        flag_print_row(text, option->name, option->kind, option->value, option->origin);
}

static bool set_if_suitable(FlagId id, const char *value, FlagOrigin origin)
{
    size_t level;
    if (id == FLAG_HeapDumpGzipLevel && !(parse_size(value, &level) && level <= MAX_GZIP_LEVEL))
        return false;
    if (flag_info[id].kind == FLAG_KIND_BOOL && (strcmp(value, "0") == 0 || strcmp(value, "1") == 0))
        value = *value == '1' ? "true" : "false";
    return flag_set(id, value, origin);
}

MAY_GC THROWS bool vm_option_set(Thread *t, const char *name, const char *value, FlagOrigin origin)
{
    const char *illegal = JAVA_LANG "IllegalArgumentException";
    int index = vm_option_find(name);
    if (index < 0)
        exception_raise(t, illegal, "flag %s does not exist", name);
    else if (!vm_option_at(index).is_writable)
        exception_raise(t, illegal, "flag '%s' cannot be changed", name);
    else if (!set_if_suitable(index, value, origin))
        exception_raise(t, illegal, "flag '%s' does not take the value '%s'", name, value);
    return !exception_pending(t);
}
