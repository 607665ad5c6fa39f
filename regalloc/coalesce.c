/* Bundles the registers that ties, phis and copies connect. What cannot be bundled leaves a hint. */
#include "ir/cfg.h"
#include "regalloc/allocator.h"
#include "support/sort.h"

enum { MAX_HINTS = 12, WIDE_PHI = 512, LONG_LIST = 256, ANNEX_FACTOR = 16 };

/* That part of `first` would best be this part of `second`. */
typedef struct {
    Reg first, second;
    uint8_t first_part, second_part;
    float frequency;
} Link;
typedef VECTOR(Link) LinkVector;

static Bundle *current(Bundle **bundle_of, Reg reg) {
    while (bundle_of[reg]->merged_into) {
        Bundle *bundle = bundle_of[reg];
        bundle_of[reg] = bundle->merged_into;
        if (bundle->merged_into->merged_into) bundle->merged_into = bundle->merged_into->merged_into;
    }
    return bundle_of[reg];
}

static bool overlap(const Bundle *small, const Bundle *large) {
    if (large->annex && overlap(small, large->annex)) return true;
    EACH (range, small->ranges) {
        uint32_t at = first_range_after(&large->ranges, range.from);
        if (at < large->ranges.count && large->ranges.items[at].from < range.to) return true;
    }
    return false;
}

/* Merges from the back, so adding to the end of a long vector is cheap. */
#define MERGE_SORTED(arena, into, more, key)                                                                           \
    do {                                                                                                               \
        uint32_t old = (into).count, added = (more).count;                                                             \
        RESERVE(arena, into, old + added);                                                                             \
        for (uint32_t at = (into).count += added; added;)                                                              \
            (into).items[--at] = old && (into).items[old - 1].key > (more).items[added - 1].key                        \
                                     ? (into).items[--old]                                                             \
                                     : (more).items[--added];                                                          \
        (more).count = 0;                                                                                              \
    } while (0)

static bool has_common_register(const Target *target, const Bundle *first, const Bundle *second) {
    return !first->barred || !second->barred ||
           class_has_other_than(target, first->register_class, first->barred | second->barred);
}

static void merge_lists(Arena *arena, Bundle *into, Bundle *more) {
    MERGE_SORTED(arena, into->ranges, more->ranges, from);
    MERGE_SORTED(arena, into->uses, more->uses, position);
}

static void empty_annex(Arena *arena, Bundle *bundle) {
    if (bundle->annex) merge_lists(arena, bundle, bundle->annex);
}

/* Adding to the middle of a long list moves half of it, so additions wait in an annex until there are enough. */
static void absorb(Arena *arena, Bundle *large, Bundle *small) {
    if (large->ranges.count >= LONG_LIST && !large->annex) large->annex = NEW(arena, Bundle);
    merge_lists(arena, large->annex ? large->annex : large, small);
    uint64_t waiting = large->annex ? large->annex->ranges.count : 0;
    if (waiting * waiting > (uint64_t)ANNEX_FACTOR * large->ranges.count) empty_annex(arena, large);
}

static bool merge(Allocator *allocator, Bundle *large, Bundle *small) {
    if (large == small) return true;
    if (large->ranges.count < small->ranges.count) SWAP(large, small);
    empty_annex(allocator->function->scratch, small);
    if (large->register_class != small->register_class || overlap(small, large)) return false;
    large->barred |= small->barred;
    absorb(allocator->function->scratch, large, small);
    small->merged_into = large;
    return true;
}

static void add_link(const Function *function, LinkVector *links, Reg whole, Part part, const Operand *source,
                     float frequency) {
    PUSH(function->scratch, *links, (Link){whole, source->reg, part, source->part, frequency});
}

static int by_block_order(const void *first, const void *second) {
    return COMPARE(((const Operand *)first)[1].block->order, ((const Operand *)second)[1].block->order);
}

/* Merged in the order of the code, each input's ranges go to the end of the bundle's, which takes no moving. */
static void link_wide_phi(const Function *function, const Insn *phi, LinkVector *links) {
    Operand *inputs = arena_copy(function->scratch, phi->operands + 1, (phi->count - 1) * sizeof *inputs);
    qsort(inputs, phi->count / 2, 2 * sizeof *inputs, by_block_order);
    for (uint32_t at = 0; at + 1 < phi->count; at += 2)
        add_link(function, links, insn_result(phi), PART_WHOLE, &inputs[at],
                 2 * phi->block->frequency / (float)phi->count);
}

static void collect_links(const Function *function, const Insn *insn, LinkVector *links) {
    if (insn->op == OP_COPY)
        add_link(function, links, insn_result(insn), PART_WHOLE, &insn->operands[1], insn->block->frequency);
    for (uint32_t at = 0, parts = insn->count - 1; (insn->op == OP_PAIR || insn->op == OP_JOIN) && at < parts; at++)
        add_link(function, links, insn_result(insn), part_at(at, parts), &insn->operands[at + 1],
                 insn->block->frequency);
    for (uint32_t at = 0, parts = insn->count - 1; insn->op == OP_SPLIT && at < parts; at++)
        add_link(function, links, insn_input(insn, 0), part_at(at, parts), &insn->operands[at], insn->block->frequency);
    if (insn->op == OP_PHI && insn->count > 2 * WIDE_PHI) link_wide_phi(function, insn, links);
    else if (insn->op == OP_PHI)
        EACH_PHI_INPUT (input, insn) {
            /* A copy on an edge out of a branch may need a block and a jump as well. */
            const Block *from = input[1].block;
            add_link(function, links, insn_result(insn), PART_WHOLE, input,
                     edge_frequency(from, insn->block) * (from->successors.count > 1 ? 3.0f : 1.1f));
        }
}

static uint64_t commonest_first(const void *link) { return key_of_greatest(((const Link *)link)->frequency); }

#define SLIGHT_DISLIKE 1e-4f /* less than any copy that matters */

static void add_hint(Allocator *allocator, Reg own, Hint hint) {
    Family *family = reg_is_virtual(own) ? allocator->family_of[own] : NULL;
    if (!family || family->hints.count == MAX_HINTS ||
        (reg_is_virtual(hint.other) && allocator->family_of[hint.other] == family))
        return;
    PUSH(allocator->function->scratch, family->hints, hint);
}

/* One packet cannot write a register twice, so a vector's reader can share its load's packet only if they write different ones. */
static void part_from_loads(Allocator *allocator, const Insn *insn) {
    const Function *function = allocator->function;
    if (!insn->result_count || insn->op == OP_PHI || !operand_is_virtual(insn->operands)) return;
    EACH_VIRTUAL_USE (use, insn) {
        const Insn *load = reg_def(function, use->reg);
        if (load->block != insn->block || !insn_is(load, READS_MEMORY) ||
            reg_class(function, use->reg) != function->machine->vectors->classes[0])
            continue;
        add_hint(allocator, use->reg, (Hint){.other = insn_result(insn), .frequency = -SLIGHT_DISLIKE});
        add_hint(allocator, insn_result(insn), (Hint){.other = use->reg, .frequency = -SLIGHT_DISLIKE});
    }
}

static void note_joined_double(Allocator *allocator, Bundle **bundle_of, Link link) {
    if (!link.first_part || !reg_is_virtual(link.first) || !reg_is_virtual(link.second)) return;
    Family *family = allocator->family_of[link.first];
    if (family->register_class != allocator->target->double_class ||
        !reg_def_if(allocator->function, link.first, OP_JOIN))
        return;
    uint32_t from = current(bundle_of, link.second)->ranges.items[0].from;
    family->halves_from = family->halves_from ? MIN(family->halves_from, from) : from;
}

/* Only a family of one can be a constant. */
static Family *join_family(const Function *function, Bundle *bundle, Reg reg) {
    const Insn *constant = !bundle->family && insn_is_constant(reg_def(function, reg)) ? reg_def(function, reg) : NULL;
    if (!bundle->family) bundle->family = NEW(function->scratch, Family);
    bundle->family->register_class = bundle->register_class;
    bundle->family->constant = constant;
    return bundle->family;
}

void coalesce(Allocator *allocator, Bundle **bundle_of) {
    Function *function = allocator->function;
    LinkVector links = {0};
    EACH_FUNCTION_INSN (insn, function) {
        collect_links(function, insn, &links);
        EACH_VIRTUAL_USE (use, insn)
            REQUIRE(function,
                    !use->tied || merge(allocator, current(bundle_of, use->reg),
                                        current(bundle_of, insn->operands[use->tied - 1].reg)),
                    "tied operands overlap");
    }
    SORT_BY_KEY(function->scratch, links, commonest_first);
    EACH (link, links)
        if (reg_is_virtual(link.first) && reg_is_virtual(link.second) && !link.first_part && !link.second_part &&
            has_common_register(allocator->target, current(bundle_of, link.first), current(bundle_of, link.second)))
            merge(allocator, current(bundle_of, link.first), current(bundle_of, link.second));
    EACH (bundle, allocator->bundles) empty_annex(function->scratch, bundle);
    for (Reg reg = FIRST_VIRTUAL; reg < function->registers.count; reg++)
        if (bundle_of[reg]) allocator->family_of[reg] = join_family(function, current(bundle_of, reg), reg);
    EACH (link, links) {
        note_joined_double(allocator, bundle_of, link);
        add_hint(allocator, link.first, (Hint){link.second, link.first_part, link.second_part, link.frequency});
        add_hint(allocator, link.second, (Hint){link.first, link.second_part, link.first_part, link.frequency});
    }
    if (function->frame.has_vectors && function->machine->vectors->forwards_loads)
        EACH_FUNCTION_INSN (insn, function) part_from_loads(allocator, insn);
}
