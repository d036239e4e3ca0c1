/* class_source.c: a folder or a jar of class files, held open by its descriptor. */
#include "classfile/class_source.h"
#include "base/memory.h"
#include "classfile/jar.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* O_NONBLOCK keeps a named pipe from stopping the VM. */
enum { OPEN_FLAGS = O_RDONLY | O_CLOEXEC | O_NONBLOCK };

struct ClassSource {
    char *path;
    int descriptor;
    Jar *jar; /* NULL for a folder */
};

ClassSource *class_source_open(const char *path)
{
    int descriptor = open(path, OPEN_FLAGS);
    if (descriptor < 0)
        return nullptr;
    struct stat status;
    mode_t mode = fstat(descriptor, &status) == 0 ? status.st_mode : 0;
    Jar *jar = S_ISREG(mode) ? jar_open(descriptor, (uint64_t)status.st_size) : nullptr;
    if (!jar && !S_ISDIR(mode)) {
        close(descriptor);
        return nullptr;
    }
    ClassSource *source = mem_alloc(sizeof *source);
    *source = (ClassSource){mem_copy_string(path), descriptor, jar};
    return source;
}

void class_source_close(ClassSource *source)
{
    if (source->jar)
        jar_close(source->jar);
    close(source->descriptor);
    mem_free(source->path);
    mem_free(source);
}

const char *class_source_path(const ClassSource *source)
{
    return source->path;
}

static Bytes read_from_folder(int folder, const char *name, Arena *arena)
{
    int descriptor = name[0] == '/' ? -1 : openat(folder, name, OPEN_FLAGS);
    if (descriptor < 0)
        return (Bytes){};
    struct stat status;
    bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    AUTO_FREE void *block = is_file ? file_read_block(descriptor, 0, (uint64_t)status.st_size) : nullptr;
    close(descriptor);
    return block ? (Bytes){arena_copy(arena, block, (size_t)status.st_size), (uint32_t)status.st_size} : (Bytes){};
}

Bytes class_source_find_class(ClassSource *source, const char *name, Arena *arena)
{
    TEXT(file_name);
    text_printf(&file_name, "%s.class", name);
    return source->jar ? jar_read(source->jar, text_chars(&file_name), arena)
                       : read_from_folder(source->descriptor, text_chars(&file_name), arena);
}
