/* Settles the order of variables before any code is made, so that code may reach one from the address of another. */
#include "emit/passes.h"

typedef struct {
    Variable variable;
    uint32_t cluster, number;
} Member;

/* Small ones come first, so that many lie within reach of one base. Variables of no cluster keep their order. */
static int by_place(const void *first, const void *second) {
    const Member *one = first, *other = second;
    if (one->cluster != other->cluster) return COMPARE(other->cluster, one->cluster);
    if (one->cluster && one->variable.size != other->variable.size)
        return COMPARE(one->variable.size, other->variable.size);
    return COMPARE(one->number, other->number);
}

void cluster_variables(Module *module, const Target *target) {
    VECTOR(Member) members = {0};
    EACH (variable, module->variables)
        PUSH(module->arena, members, (Member){variable, common_section_of(module, target, &variable), variable_at});
    SORT(members, by_place);
    Symbol *leader = NULL;
    uint64_t end = 0;
    EACH (member, members) {
        module->variables.items[member_at] = member.variable;
        if (!member.cluster) continue;
        Symbol *symbol = module_symbol(module, member.variable.symbol);
        if (!leader || leader->cluster != member.cluster) leader = symbol, end = 0;
        symbol->cluster = member.cluster;
        symbol->position = align_up(end, MAX(symbol->align, 1));
        end = symbol->position + MAX(member.variable.size, 1);
        leader->align = MAX(leader->align, symbol->align);
    }
}
