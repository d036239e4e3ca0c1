/* snapshot_writer.c: the kernel maps a file 64 KB at a time, and all of that counts as resident. So each part is in
 * the order in which the training used it, and what it did not use lies apart:
 *
 *   header | used symbols | other symbols | symbol table | class bytes | class table | class files |
 *   methods that did not run | maps of dead slots | register form | bytecode and sites of methods that ran
 */
#include "runtime/snapshot_writer.h"
#include "base/lock.h"
#include "base/vector.h"
#include "interp/saved_code.h"
#include "linker/boot_path.h"
#include "linker/registry.h"
#include "linker/resolve.h"
#include <stdlib.h>

/* A class or a method, and its copy. */
typedef struct {
    const void *age; /* metadata is allocated upwards, so addresses tell the order of use */
    const Class *cls;
    const MethodBody *body;
    ClassFile *file;
    MemberInfo *info;
} Item;

typedef VECTOR(Item) Items;

typedef struct {
    Arena out;
    Map symbols; /* to their copies */
    Items classes, methods;
} Writer;

/* NULL stays NULL, since that can mean an absent attribute. */
#define COPY(writer, items, count) \
    ((items) ? arena_copy(&(writer)->out, items, (size_t)(count) * sizeof *(items)) : nullptr)

static int compare_ages(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t)((const Item *)first)->age, b = (uintptr_t)((const Item *)second)->age;
    return (a > b) - (a < b);
}

static Items list_jdk_classes(void)
{
    Items loaded = {}, originals = {};
    {
        LOCK_SCOPE(LOCK_LOADERS);
        LOCK_SCOPE(LOCK_DOMAINS);
        CLASSES_FOR_EACH (cls)
            if (cls->domain->is_permanent && cls->is_trusted && !cls->is_hidden && cls->file && !cls->pool->revision)
                VECTOR_PUSH(&loaded, (Item){.age = cls, .cls = cls});
    }
    VECTOR_FOR_EACH (item, &loaded) {
        const Class *cls = item->cls;
        SCRATCH_ARENA(scratch);
        Bytes bytes = class_file_bytes(&scratch, cls->file);
        if (boot_path_find_original(&(Definition){.loader = cls->loader, .name = cls->name, .bytes = bytes}))
            VECTOR_PUSH(&originals, *item);
    }
    VECTOR_FREE(&loaded);
    GUARANTEE(originals.items);
    qsort(originals.items, originals.count, sizeof(Item), compare_ages);
    return originals;
}

/* ---- Symbols */

static const Symbol *copy_symbol(Writer *writer, const Symbol *symbol)
{
    Symbol *copy = symbol ? map_get(&writer->symbols, symbol) : nullptr;
    if (symbol && !copy) {
        copy = arena_copy(&writer->out, symbol, sizeof *symbol + symbol->length + 1);
        copy->references = SYMBOL_PERMANENT;
        map_put(&writer->symbols, symbol, copy);
    }
    return copy;
}

/* Those whose text or hash is read: the others are only compared by address. */
static void copy_used_symbols(Writer *writer, const Class *cls)
{
    const ClassFile *file = cls->file;
    copy_symbol(writer, class_module_name(cls));
    copy_symbol(writer, file->name);
    for (uint32_t i = 0; i < file->field_count; i++)
        copy_symbol(writer, file->fields[i].descriptor);
    for (uint32_t i = 1; i < file->constant_count; i++) {
        ConstantTag tag = file->tags[i];
        if (!resolved_member(cls->pool, i))
            continue;
        if (tag == CONSTANT_CLASS || tag == CONSTANT_STRING || tag == CONSTANT_METHOD_TYPE) {
            copy_symbol(writer, constant_text(file, i));
        } else if (tag == CONSTANT_METHODREF || tag == CONSTANT_INTERFACE_METHODREF) {
            copy_symbol(writer, constant_member_name(file, i));
            copy_symbol(writer, constant_member_descriptor(file, i));
        }
    }
}

static void copy_pool_symbols(Writer *writer, bool only_permanent)
{
    VECTOR_FOR_EACH (item, &writer->classes) {
        const ClassFile *file = item->cls->file;
        for (uint32_t i = 1; i < file->constant_count; i++)
            if (file->tags[i] == CONSTANT_UTF8 &&
                (!only_permanent || constant_utf8(file, i)->references == SYMBOL_PERMANENT))
                copy_symbol(writer, constant_utf8(file, i));
    }
}

/* The permanent ones are the VM's own names, which every boot looks up. */
static void write_symbols(Writer *writer, SnapshotHeader *header)
{
    copy_pool_symbols(writer, true);
    VECTOR_FOR_EACH (item, &writer->classes)
        copy_used_symbols(writer, item->cls);
    copy_pool_symbols(writer, false);
    uint32_t capacity = writer->symbols.count + writer->symbols.count / 3 + 1;
    header->symbols = (FrozenSymbols){(char *)header, ARENA_NEW(&writer->out, uint32_t, capacity), capacity};
    MAP_FOR_EACH (entry, &writer->symbols)
        frozen_symbols_add(&header->symbols, entry->value);
}

/* ---- Class files */

/* The place in the copy's bytes that `at` is in the original's. */
static const uint8_t *same_place(const Item *item, const uint8_t *at)
{
    return at ? item->file->rest.data + (at - item->cls->file->rest.data) : nullptr;
}

static MemberInfo *copy_members(Writer *writer, const Item *item, const MemberInfo *members, uint32_t count)
{
    MemberInfo *copies = COPY(writer, members, count);
    for (uint32_t i = 0; copies && i < count; i++) {
        copies[i].name = copy_symbol(writer, members[i].name);
        copies[i].descriptor = copy_symbol(writer, members[i].descriptor);
        copies[i].attributes = same_place(item, members[i].attributes);
    }
    return copies;
}

/* All but the methods' Bytecode, which it lists. */
static void copy_class_file(Writer *writer, Item *item, const uint8_t *bytes)
{
    const ClassFile *original = item->cls->file;
    ClassFile *file = item->file = arena_copy(&writer->out, original, sizeof *original);
    file->rest.data = bytes;
    file->attributes = same_place(item, original->attributes);
    file->name = copy_symbol(writer, original->name);
    file->source_file = copy_symbol(writer, original->source_file);
    file->tags = COPY(writer, original->tags, file->constant_count);
    Constant *constants = arena_copy(&writer->out, original->constants, file->constant_count * sizeof(Constant));
    for (uint32_t i = 1; i < file->constant_count; i++)
        if (original->tags[i] == CONSTANT_UTF8)
            constants[i].symbol = meta_address(copy_symbol(writer, constant_utf8(original, i)));
    file->constants = constants;

    IndexList *lists[] = {&file->interfaces, &file->nest_members, &file->permitted_subclasses};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        lists[i]->items = COPY(writer, lists[i]->items, lists[i]->count);
    file->inner_classes = COPY(writer, original->inner_classes, file->inner_class_count);
    BootstrapMethod *bootstraps = COPY(writer, original->bootstrap_methods, file->bootstrap_method_count);
    for (uint32_t i = 0; bootstraps && i < file->bootstrap_method_count; i++)
        bootstraps[i].arguments = COPY(writer, bootstraps[i].arguments, bootstraps[i].argument_count);
    file->bootstrap_methods = bootstraps;

    file->fields = copy_members(writer, item, original->fields, file->field_count);
    file->record_components = copy_members(writer, item, original->record_components, file->record_component_count);
    MemberInfo *methods = copy_members(writer, item, original->methods, file->method_count);
    file->methods = methods;
    for (uint32_t i = 0; i < file->method_count; i++) {
        const MethodBody *body = item->cls->methods[i].body;
        if (body->bytecode)
            VECTOR_PUSH(&writer->methods, (Item){body->code, item->cls, body, file, &methods[i]});
    }
}

static void write_classes(Writer *writer, SnapshotHeader *header)
{
    uint32_t count = header->class_count = writer->classes.count;
    Item *items = writer->classes.items;
    AUTO_FREE const uint8_t **bytes = mem_alloc_zeroed(count, sizeof *bytes);
    for (uint32_t i = 0; i < count; i++)
        bytes[i] = arena_copy(&writer->out, items[i].cls->file->rest.data, items[i].cls->file->rest.length);
    header->classes = ARENA_NEW(&writer->out, SnapshotClass, count);
    for (uint32_t i = 0; i < count; i++) {
        copy_class_file(writer, &items[i], bytes[i]);
        header->classes[i] =
            (SnapshotClass){items[i].file->name, copy_symbol(writer, class_module_name(items[i].cls)), items[i].file};
    }
    qsort(header->classes, count, sizeof(SnapshotClass), snapshot_compare_classes);
}

/* ---- Methods */

static SavedBytecode *copy_bytecode(Writer *writer, const Item *item)
{
    const Bytecode *original = item->body->bytecode;
    SavedBytecode *saved = ARENA_NEW(&writer->out, SavedBytecode, 1);
    saved->bytecode = *original;
    saved->bytecode.code = COPY(writer, original->code, original->length);
    saved->bytecode.attributes.data = same_place(item, original->attributes.data);
    saved->bytecode.stack_map = same_place(item, original->stack_map);
    saved->bytecode.handlers = COPY(writer, original->handlers, original->handler_count);
    item->info->bytecode = &saved->bytecode;
    return saved;
}

static size_t dead_map_bytes(const Code *code)
{
    return code->site_count * sizeof(DeadMaps);
}

/* Pages of their own for one part of every Code. A process copies each page that it writes to. */
static Arena set_aside(Writer *writer, size_t (*part_bytes)(const Code *code))
{
    size_t size_bytes = sizeof(Code);
    VECTOR_FOR_EACH (item, &writer->methods)
        if (item->age)
            size_bytes += align_up(part_bytes(item->age), alignof(Code));
    char *start = arena_alloc_aligned(&writer->out, size_bytes, PAGE_BYTES);
    return (Arena){.top = start, .limit = start + size_bytes};
}

MAY_GC THROWS static bool write_methods(Thread *t, Writer *writer)
{
    VECTOR_FOR_EACH (item, &writer->methods)
        if (!item->age)
            copy_bytecode(writer, item);
    qsort(writer->methods.items, writer->methods.count, sizeof(Item), compare_ages);
    Arena rare = set_aside(writer, dead_map_bytes), written = set_aside(writer, code_bytes);
    SavedCodeArenas arenas = {&written, &writer->out, &rare};
    VECTOR_FOR_EACH (item, &writer->methods)
        if (item->age && !saved_code_write(t, item->body, copy_bytecode(writer, item), arenas))
            return false;
    GUARANTEE(!written.chunks && !rare.chunks);
    return true;
}

MAY_GC THROWS bool snapshot_write(Thread *t, SnapshotHeader *header)
{
    Writer writer = {.out = {.top = (char *)(header + 1), .limit = (char *)header + SNAPSHOT_MAX_BYTES},
                     .classes = list_jdk_classes()};
    write_symbols(&writer, header);
    write_classes(&writer, header);
    bool is_written = write_methods(t, &writer);
    GUARANTEE(!writer.out.chunks); /* an arena that overflows takes one */
    header->key = *snapshot_key();
    header->size_bytes = (size_t)(writer.out.top - (char *)header);
    map_free(&writer.symbols);
    VECTOR_FREE(&writer.classes);
    VECTOR_FREE(&writer.methods);
    return is_written;
}
