/* native_symbol.c: dladdr knows exported functions only, so the rest come from the file's own symbol table. The file
 * stays mapped, since the names lie in it. */
#include "diag/native_symbol.h"
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_IMAGES = 256 };

/* NULL if the file cannot be read. */
static const char *map_image(const Dl_info *library)
{
    static struct {
        const void *base;
        const char *image;
    } images[MAX_IMAGES];
    size_t index = 0;
    while (index < MAX_IMAGES && images[index].base && images[index].base != library->dli_fbase)
        index++;
    if (index == MAX_IMAGES || images[index].base)
        return index == MAX_IMAGES ? nullptr : images[index].image;
    images[index].base = library->dli_fbase;
    int file = open(library->dli_fname, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return nullptr;
    const char *image = mmap(nullptr, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return images[index].image = image != MAP_FAILED && memcmp(image, ELFMAG, SELFMAG) == 0 ? image : nullptr;
}

static const char *find_in_symbol_table(const char *image, size_t offset)
{
    if (!image)
        return nullptr;
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type != SHT_SYMTAB)
            continue;
        const Elf64_Sym *symbols = (const Elf64_Sym *)(image + section->sh_offset);
        for (const Elf64_Sym *symbol = symbols; symbol < symbols + section->sh_size / sizeof *symbol; symbol++)
            if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && offset - symbol->st_value < symbol->st_size)
                return image + sections[section->sh_link].sh_offset + symbol->st_name;
    }
    return nullptr;
}

NativeSymbol native_symbol_at(uintptr_t pc)
{
    Dl_info info;
    if (!dladdr((void *)pc, &info))
        return (NativeSymbol){nullptr, "", pc};
    size_t offset = pc - (uintptr_t)info.dli_fbase;
    const char *function = info.dli_sname ? info.dli_sname : find_in_symbol_table(map_image(&info), offset);
    return (NativeSymbol){function, basename(info.dli_fname), offset};
}
