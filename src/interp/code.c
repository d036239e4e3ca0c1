#include "interp/code.h"
#include "classfile/bytecodes.h"

const Site *code_site(const Code *code, const Unit *ip)
{
    uint32_t offset = ip - code->instructions;
    const Site *site = code->sites;
    for (uint32_t count = code->site_count; count > 1; count -= count / 2)
        site += site[count / 2].offset <= offset ? count / 2 : 0;
    ASSERT(code->site_count && site->offset <= offset);
    ASSERT(offset < site->offset + op_decode(code->instructions + site->offset).length);
    return site;
}

uint32_t code_pool_index(const Code *code, const Site *site)
{
    const uint8_t *bytes = code->body->bytecode->code + site->pc;
    return bytes[0] == BC_LDC ? bytes[1] : read_u16(bytes + 1);
}
