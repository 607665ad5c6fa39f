/* A widening product gives a pair. Where both its halves are added to something, one instruction does it all. */
#include "analysis/values.h"
#include "ir/insn_table.h"
#include "opt/passes.h"
#include "targets/hexagon/hexagon.h"

typedef struct {
    Opcode product, add, accumulating;
} Fusion;

static const Fusion fusions[] = {
    {V6_vmpyhv, V6_vaddw, V6_vmpyhv_acc},     {V6_vmpyuhv, V6_vaddw, V6_vmpyuhv_acc},
    {V6_vmpyuh, V6_vaddw, V6_vmpyuh_acc},     {V6_vmpyh, V6_vaddw, V6_vmpyh_acc},
    {V6_vmpybv, V6_vaddh, V6_vmpybv_acc},     {V6_vmpyubv, V6_vaddh, V6_vmpyubv_acc},
    {V6_vmpybusv, V6_vaddh, V6_vmpybusv_acc}, {V6_vmpyub, V6_vaddh, V6_vmpyub_acc},
};

/* The add that reads each half of a product, and what it adds that to. */
typedef struct {
    Insn *adds[2];
    Operand *sums[2];
} Readers;

static const Fusion *fusion_of(const Function *function, const Insn *product) {
    for (const Fusion *fusion = fusions; fusion < fusions + COUNT_OF(fusions); fusion++)
        if (fusion->product == product->op &&
            !(opcode_info(function, fusion->accumulating)->features & ~function->machine->features))
            return fusion;
    return NULL;
}

static Insn *fuse(Function *function, const Insn *product, const Fusion *fusion, const Readers *readers, Insn *first) {
    Builder builder = builder_before(function, first);
    Operand low = *readers->sums[0], high = *readers->sums[1], sum = operand_use(low.reg);
    if (low.reg != high.reg || low.part != PART_LOW || high.part != PART_HIGH)
        sum.reg = insn_result(build_insn(
            &builder, OP_JOIN, OPERANDS(operand_def(reg_create_in_class(function, CLASS_VECTOR_PAIR)), low, high)));
    Insn *fused = target_insn(function, fusion->accumulating,
                              OPERANDS(operand_def(reg_create_in_class(function, CLASS_VECTOR_PAIR)), sum,
                                       product->operands[1], product->operands[2]));
    fused->location = first->location;
    insn_insert(first->block, first, fused);
    for (unsigned half = 0; half < 2; half++) {
        insn_replace(function, readers->adds[half], insn_result(fused));
        readers->adds[half]->operands[1].part = part_at(half, 2);
    }
    return fused;
}

static bool comes_before(const Function *function, const InsnTable *positions, const Operand *value,
                         const Insn *position) {
    const Insn *def = reg_def(function, value->reg);
    return def->block != position->block || insn_table_get(positions, def) < insn_table_get(positions, position);
}

static void fuse_in_block(Function *function, Block *block, const uint32_t *uses, Map *readers_of,
                          InsnTable *positions) {
    uint32_t position = 0;
    EACH_INSN (insn, block) insn_table_set(function, positions, insn, ++position);
    EACH_INSN (add, block) {
        if (add->op != V6_vaddw && add->op != V6_vaddh) continue;
        read_through_copies(function, add);
        for (unsigned side = 1; side <= 2 && add->op != OP_COPY; side++) {
            const Operand *half = &add->operands[side];
            const Insn *product = reg_def(function, half->reg);
            const Fusion *fusion = half->part && product->block == block ? fusion_of(function, product) : NULL;
            if (!fusion || fusion->add != add->op || uses[half->reg] != 2) continue;
            uint64_t *entry = map_at(function->scratch, readers_of, half->reg);
            if (!*entry) *entry = (uintptr_t)NEW(function->scratch, Readers);
            Readers *readers = (Readers *)(uintptr_t)*entry;
            unsigned index = part_index(half->part);
            readers->adds[index] = add, readers->sums[index] = &add->operands[3 - side];
            Insn *first = readers->adds[!index];
            if (!first || first == add || first->op != add->op ||
                !comes_before(function, positions, readers->sums[index], first))
                continue;
            /* Later adds read it through the copies, and ask where it stands. */
            insn_table_set(function, positions, fuse(function, product, fusion, readers, first),
                           insn_table_get(positions, first));
        }
    }
}

void hexagon_pair_vector_sums(Function *function) {
    if (!function->frame.has_vectors) return;
    const uint32_t *uses = count_uses(function);
    Map readers_of = {0};
    InsnTable positions = insn_table_create(function);
    EACH (block, function->blocks) fuse_in_block(function, block, uses, &readers_of, &positions);
    merge_values(function);
}
