/* Two phis whose inputs differ by one constant on every edge need only one register. clang leaves dozens of them where
 * it has hoisted the addresses of an array's elements, on each of two paths. */
#include "ir/builder.h"
#include "opt/passes.h"

typedef struct {
    uint64_t base;
    uint32_t offset;
} Term;

static Term term_of(const Function *function, Reg reg) {
    int64_t offset = 0;
    reg_matches(function, reg, OP_ADD, &reg, &offset);
    const Insn *address = reg_def_if(function, reg, OP_ADDRESS);
    if (!address) return (Term){reg, offset};
    const Operand *place = &address->operands[1];
    return (Term){key_of_pair(1 + place->kind, place->index), offset + place->value};
}

/* Equal for related phis, whatever the order of their inputs. */
static uint64_t shape_of(const Function *function, const Insn *phi, const Block *first_edge) {
    uint32_t origin = term_of(function, phi_input(phi, first_edge)->reg).offset;
    uint64_t shape = 0;
    EACH_PHI_INPUT (input, phi) {
        Term term = term_of(function, input->reg);
        shape += hash_mix(hash_mix(input[1].block->id, term.base), term.offset - origin);
    }
    return shape;
}

static bool lies_above(const Function *function, const Insn *phi, const Insn *leader, uint32_t *distance) {
    EACH_PHI_INPUT (input, phi) {
        Term own = term_of(function, input->reg), other = term_of(function, phi_input(leader, input[1].block)->reg);
        if (input == phi->operands + 1) *distance = own.offset - other.offset;
        if (own.base != other.base || own.offset - other.offset != *distance) return false;
    }
    return true;
}

static bool relate_phis(Function *function, Block *block) {
    Map leaders = {0};
    Builder builder = builder_before(function, block_body(block));
    bool changed = false;
    EACH_PHI (phi, block) {
        if (reg_type(function, insn_result(phi)) != TYPE_I32) continue;
        uint64_t *leader = map_at(function->scratch, &leaders, shape_of(function, phi, block->predecessors.items[0]));
        uint32_t distance = 0;
        if (!*leader) *leader = insn_result(phi);
        if (*leader == insn_result(phi) || !lies_above(function, phi, reg_def(function, *leader), &distance)) continue;
        build_insn(
            &builder, OP_ADD,
            OPERANDS(phi->operands[0], operand_use(*leader), operand_use(build_word(&builder, (int32_t)distance))));
        insn_remove(phi);
        changed = true;
    }
    return changed;
}

void merge_related_phis(Function *function) {
    bool changed = false;
    EACH (block, function->blocks)
        if (block->first->op == OP_PHI && block->first->next->op == OP_PHI &&
            (!block->loop || block->loop->header != block))
            changed |= relate_phis(function, block);
    if (changed) remove_dead_code(function);
}
