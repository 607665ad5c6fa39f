#include "check/values.h"

#include "analysis/clobbers.h"
#include "check/packet_index.h"
#include "ir/cfg.h"
#include "ir/print.h"
#include "machine/target.h"
#include "regalloc/form_record.h"
#include "regalloc/value_record.h"

typedef struct {
    uint32_t location, value;
} Demand;
typedef VECTOR(Demand) DemandVector;

/* On a demand's value: it comes only by the block's first branch, or only past that. */
enum { IF_TAKEN = 1 << 30, IF_PASSED = 1 << 29, SIDES = IF_TAKEN | IF_PASSED };
/* With a unit added, the value that a call or assembly left there as it took one of its ways out. */
enum { HANDED_ON = 1 << 28 };
enum { VISITS_BEFORE_INDEX = 16, FEW_DEMANDS = 16 };

/* One way into a block. */
typedef struct {
    Block *from;
    uint32_t note;
    uint32_t side; /* what its demands are marked with, if instructions of that block lie on its edges; or 0 */
} Way;
typedef VECTOR(Way) WayVector;

typedef struct {
    Function *function;
    const Target *target;
    UnitSet clobbers;
    VECTOR(IndexVector) wanted; /* by location: the values that it must hold at this point */
    IndexVector touched;
    DemandVector moved;
    DemandVector *pending; /* by block: demands at its end that are yet to be followed */
    Map *known;            /* by block: all that were ever pending */
    WayVector *ways_into;  /* by block */
    uint32_t *visits;      /* by block */
    PacketIndex **indexes; /* by block, once it has had many visits */
    BlockVector work;
} Checker;

static IndexVector *wanted_at(Checker *checker, uint32_t location) {
    RESERVE(checker->function->scratch, checker->wanted, location + 1);
    return &checker->wanted.items[location];
}

static void demand(Checker *checker, uint32_t location, uint32_t value) {
    if (value == ANY_VALUE) return;
    IndexVector *values = wanted_at(checker, location);
    EACH (known, *values)
        if (known == value) return;
    if (!values->count) PUSH(checker->function->scratch, checker->touched, location);
    PUSH(checker->function->scratch, *values, value);
}

static const RegisterInfo *register_of(const Checker *checker, const Operand *operand) {
    return &checker->target->registers[operand->reg];
}

static void read_operands(Checker *checker, const Insn *insn, unsigned when) {
    EACH_USE (use, insn)
        if ((use->flags & (OPERAND_NEW | OPERAND_PASSED)) == when && use->stamp)
            for (unsigned at = 0; at < register_of(checker, use)->unit_count; at++)
                demand(checker, register_of(checker, use)->first_unit + at, value_in(checker->function, use, at));
}

static void define(Checker *checker, const Insn *insn, uint32_t location, uint32_t value) {
    IndexVector *values = wanted_at(checker, location);
    EACH (wanted, *values)
        REQUIRE(checker->function, (wanted & ~SIDES) == value,
                "value check: '%s' overwrites a value that is still needed", insn_text(checker->function, insn));
    values->count = 0;
}

static void transfer(Checker *checker, uint32_t to, uint32_t from, unsigned count) {
    for (unsigned at = 0; at < count; at++) {
        IndexVector *values = wanted_at(checker, to + at);
        while (values->count) PUSH(checker->function->scratch, checker->moved, (Demand){from + at, POP(*values)});
    }
}

/* A `receive` only names what has been in its registers since the way out was taken, and moves may lie between. */
static void undo_receive(Checker *checker, const Insn *receive) {
    EACH_DEF (def, receive)
        EACH_UNIT (unit, checker->target, def->reg)
            if (wanted_at(checker, unit)->count)
                PUSH(checker->function->scratch, checker->moved, (Demand){unit, HANDED_ON + unit});
}

static void undo_handing_on(Checker *checker) {
    for (unsigned unit = 0; unit < checker->target->unit_count; unit++) {
        IndexVector *values = wanted_at(checker, unit);
        uint32_t kept = 0;
        EACH (value, *values)
            if (value != HANDED_ON + unit) values->items[kept++] = value;
        values->count = kept;
    }
}

static void undo_writes(Checker *checker, const Insn *insn) {
    if (insn->op == OP_RECEIVE) undo_receive(checker, insn);
    if (insn->op == OP_INVOKE || insn->op == OP_ASSEMBLY_GOTO) undo_handing_on(checker);
    if (insn->flags & INSN_SPILLS) {
        bool stores = insn_is(insn, WRITES_MEMORY);
        const RegisterInfo *reg = register_of(checker, &insn->operands[stores ? insn->info->stored : 0]);
        uint32_t slot = spill_location(insn);
        transfer(checker, stores ? slot : reg->first_unit, stores ? reg->first_unit : slot, reg->unit_count);
    } else if (insn->op == OP_PAIR || (insn->op == OP_COPY && !register_of(checker, &insn->operands[1])->is_reserved)) {
        uint32_t to = register_of(checker, insn->operands)->first_unit;
        for (const Operand *use = insn->operands + 1; use <= insn->operands + (insn->op == OP_PAIR ? 2 : 1); use++) {
            transfer(checker, to, register_of(checker, use)->first_unit, register_of(checker, use)->unit_count);
            to += register_of(checker, use)->unit_count;
        }
    } else {
        EACH_DEF (def, insn)
            for (unsigned at = 0; at < register_of(checker, def)->unit_count; at++)
                define(checker, insn, register_of(checker, def)->first_unit + at, value_in(checker->function, def, at));
    }
}

/* The side on which an instruction that lies on an edge does not run. */
static uint32_t idle_side(const Function *function, const Insn *insn) {
    const Insn *branch = block_terminator(insn->block);
    const Operand *own = insn_guard(insn), *decider = branch->op == OP_JUMP ? insn_guard(branch) : NULL;
    REQUIRE(function,
            own && decider && own->stamp && own->stamp == decider->stamp && (own->condition ^ decider->condition) <= 1,
            "value check: '%s' lacks the guard of its branch", insn_text(function, insn));
    return own->condition == decider->condition ? IF_PASSED : IF_TAKEN;
}

/* What only the other side demands goes by untouched. */
static void undo_insn(Checker *checker, const Insn *insn) {
    uint32_t side = insn->flags & INSN_ON_EDGE ? idle_side(checker->function, insn) : 0;
    EACH_WHERE (def, insn, side && operand_is_def(def))
        EACH_UNIT (unit, checker->target, def->reg) {
            IndexVector *values = wanted_at(checker, unit);
            uint32_t kept = 0;
            EACH (value, *values)
                if (value & side) PUSH(checker->function->scratch, checker->moved, (Demand){unit, value});
                else values->items[kept++] = value;
            values->count = kept;
        }
    undo_writes(checker, insn);
}

static void demand_moved(Checker *checker) {
    while (checker->moved.count) {
        Demand moved = POP(checker->moved);
        demand(checker, moved.location, moved.value);
    }
}

static bool spills_new_value(const Insn *insn) {
    return is_spill_store(insn) && insn->operands[insn->info->stored].flags & OPERAND_NEW;
}

#define EACH_MEMBER(name, first, last) for (const Insn *name = (first); name != (last)->next; name = name->next)

/* In a packet all read, then all write, then new values are read, and last a call or return happens. Of two stores
 * to one slot, the later one counts. */
static void undo_packet(Checker *checker, const Insn *first, const Insn *last, bool with_reads) {
    EACH_MEMBER (insn, first, last)
        if (insn_is(insn, IS_CALL)) {
            undo_writes(checker, insn);
            UnitSet clobbers = call_clobbers(insn, checker->clobbers);
            for (unsigned unit = 0; unit < checker->target->unit_count; unit++)
                if (units_have(&clobbers, unit)) define(checker, insn, unit, 0);
        }
    if (with_reads)
        EACH_MEMBER (insn, first, last)
            read_operands(checker, insn, OPERAND_PASSED), read_operands(checker, insn, OPERAND_NEW);
    EACH_MEMBER (insn, first, last)
        if (spills_new_value(insn)) undo_writes(checker, insn);
    demand_moved(checker);
    EACH_MEMBER (insn, first, last)
        if (!insn_is(insn, IS_CALL) && !is_spill_store(insn)) undo_insn(checker, insn);
    for (const Insn *insn = last; insn != first->previous; insn = insn->previous)
        if (is_spill_store(insn) && !spills_new_value(insn)) undo_insn(checker, insn);
    demand_moved(checker);
    if (with_reads)
        EACH_MEMBER (insn, first, last) read_operands(checker, insn, 0);
}

static WayVector *find_ways(const Function *function) {
    WayVector *ways_into = NEW_ARRAY(function->scratch, WayVector, function->block_count);
    EACH (block, function->blocks) {
        uint32_t side = 0;
        EACH_INSN (insn, block) side |= insn->flags & INSN_ON_EDGE ? IF_TAKEN : 0;
        EACH_TERMINATOR (terminator, block) {
            EACH_TARGET (target, terminator) {
                WayVector *ways = &ways_into[target->block->id];
                if (!ways->count || LAST(*ways).from != block || LAST(*ways).note != target->index || side)
                    PUSH(function->scratch, *ways, (Way){block, target->index, side});
            }
            side = side ? IF_PASSED : 0;
        }
    }
    return ways_into;
}

static void pass_back(Checker *checker, Way way, DemandVector demands) {
    Arena *scratch = checker->function->scratch;
    DemandVector *pending = &checker->pending[way.from->id];
    EACH (wanted, demands) {
        wanted.value = value_before_edge(checker->function->values, way.note, wanted.value & ~SIDES);
        if (wanted.value == ANY_VALUE) continue;
        wanted.value |= way.side;
        if ((*map_at(scratch, &checker->known[way.from->id], key_of_pair(wanted.location, wanted.value)))++) continue;
        if (!pending->count) PUSH(scratch, checker->work, way.from);
        PUSH(scratch, *pending, wanted);
    }
}

static void undo_all_packets(Checker *checker, const Block *block, bool with_reads) {
    for (const Insn *last = block->last, *first; last; last = first->previous) {
        for (first = last; first->flags & INSN_JOINS;) first = first->previous;
        undo_packet(checker, first, last, with_reads);
    }
}

static uint32_t last_packet_that_matters(Checker *checker, const PacketIndex *index, uint32_t end) {
    uint32_t latest = 0, kept = 0;
    EACH (location, checker->touched) {
        if (!wanted_at(checker, location)->count) continue;
        checker->touched.items[kept++] = location;
        uint32_t writer = last_writer(index, location, end);
        latest = MAX(latest, writer);
    }
    checker->touched.count = kept;
    return latest;
}

static void undo_writing_packets(Checker *checker, const Block *block) {
    if (!checker->indexes[block->id]) checker->indexes[block->id] = index_packets(checker->function, block);
    const PacketIndex *index = checker->indexes[block->id];
    for (uint32_t number = index->starts.count + 1; (number = last_packet_that_matters(checker, index, number));)
        undo_packet(checker, index->starts.items[number - 1],
                    number < index->starts.count ? index->starts.items[number]->previous : block->last, false);
}

static void undo_block(Checker *checker, Block *block, bool with_reads) {
    EACH (wanted, checker->pending[block->id]) demand(checker, wanted.location, wanted.value);
    checker->pending[block->id].count = 0;
    if (++checker->visits[block->id] > VISITS_BEFORE_INDEX && checker->touched.count <= FEW_DEMANDS)
        undo_writing_packets(checker, block);
    else undo_all_packets(checker, block, with_reads);
    DemandVector left = {0};
    while (checker->touched.count) {
        uint32_t location = POP(checker->touched);
        for (IndexVector *values = wanted_at(checker, location); values->count;)
            PUSH(checker->function->scratch, left, (Demand){location, POP(*values)});
    }
    REQUIRE(checker->function, !left.count || block->order,
            "value check: a register is read that does not hold its value on every path");
    if (left.count)
        EACH (way, checker->ways_into[block->id]) pass_back(checker, way, left);
}

void check_values(Function *function) {
    Checker checker = {.function = function,
                       .target = target_of(function),
                       .clobbers = target_call_clobbers(target_of(function)),
                       .pending = NEW_ARRAY(function->scratch, DemandVector, function->block_count),
                       .known = NEW_ARRAY(function->scratch, Map, function->block_count),
                       .visits = NEW_ARRAY(function->scratch, uint32_t, function->block_count),
                       .indexes = NEW_ARRAY(function->scratch, PacketIndex *, function->block_count),
                       .ways_into = find_ways(function)};
    EACH_REVERSED (block, function->blocks) undo_block(&checker, block, true);
    EACH (block, checker.work)
        if (checker.pending[block->id].count) undo_block(&checker, block, false);
    EACH_FUNCTION_INSN (insn, function) require_form(function, insn);
}
