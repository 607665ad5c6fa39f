/* Narrow loads that lie side by side, and the one load that can stand for them. */
#include "analysis/alias.h"
#include "opt/pack/packer.h"

enum { FARTHEST_APART = 96 };

bool match_element(const Packer *packer, Reg reg, Element *out) {
    Insn *load = reg_def(packer->function, reg);
    if (load->op < OP_LOAD_U8 || load->op > OP_LOAD_S16 || reg >= packer->counted || insn_guard(load) ||
        load->block != packer->root->block || load->memory->is_volatile)
        return false;
    *out = (Element){load, affine_expanded(packer->function, insn_input(load, 0)), 0};
    return true;
}

bool lies_at(const Element *element, const Element *origin, int steps) {
    return element->load->op == origin->load->op && element->bias == origin->bias &&
           affine_same_terms(element->address, origin->address) &&
           element->address.constant - origin->address.constant == steps * element_bytes(origin);
}

static bool stays_until(const Packer *packer, const Insn *load, const Insn *end) {
    if (position_of(packer, end) - position_of(packer, load) > FARTHEST_APART) return false;
    for (const Insn *insn = load; insn != end; insn = insn->next)
        if (insn_is(insn, HAS_EFFECTS) || (insn_is(insn, WRITES_MEMORY) && facts_may_alias(load->memory, insn->memory)))
            return false;
    return true;
}

Insn *meeting_point(const Packer *packer, const Element *elements, unsigned count) {
    Insn *last = elements->load;
    for (unsigned at = 1; at < count; at++)
        if (position_of(packer, elements[at].load) > position_of(packer, last)) last = elements[at].load;
    for (unsigned at = 0; at < count; at++)
        if (!stays_until(packer, elements[at].load, last)) return NULL;
    return last;
}

Reg build_joint_load(Packer *packer, const Element *elements, unsigned count) {
    Insn *last = meeting_point(packer, elements, count);
    MemoryFacts facts = *elements->load->memory;
    facts.size *= count;
    for (unsigned at = 1; at < count; at++) facts_keep_shared(&facts, elements[at].load->memory);
    Builder builder = builder_before(packer->function, last);
    return placed_before(
        packer,
        build_load(&builder, facts.size == 4 ? OP_LOAD : OP_LOAD_U16, TYPE_I32, insn_input(elements->load, 0), facts),
        last);
}
