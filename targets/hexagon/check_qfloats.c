/* Proves of the final code that no instruction reads as a qfloat what a plain move of Lindy's has cut short, and that each value
 * which was converted for a move is converted back. A move that is marked to stay plain may cut one short. In turn, no other
 * vector may be read once a conversion has changed it. It follows what each register and spill slot may hold, forwards. */
#include "ir/print.h"
#include "regalloc/value_record.h"
#include "targets/hexagon/qfloats.h"

/* A value's state has the kinds of whole qfloat that it may be, and the same bits again for those cut short and those converted. */
enum { CUT_SHIFT = 2, CONVERTED_SHIFT = 4, ANY_CONVERTED = AS_QFLOAT << CONVERTED_SHIFT };
/* It may be no qfloat at all, and such a value may have been converted. */
enum { MAY_BE_OTHER = 1 << 6, MAY_BE_RUINED = 1 << 7 };

typedef struct {
    const Function *function;
    Map slots; /* gives each spill slot of vectors its index in a state */
    uint32_t size;
    uint8_t *state;
} Checker;

static void require(const Checker *checker, const Insn *insn, bool holds, const char *breach) {
    REQUIRE(checker->function, holds, "qfloat check: %s: '%s'", breach, insn_text(checker->function, insn));
}

static bool spills_vector(const Insn *insn) { return insn->flags & INSN_SPILLS && is_hvx(insn); }

static uint8_t moved_plainly(const Insn *move, uint8_t state) {
    return (state & ~AS_QFLOAT) | (move->flags & INSN_STAYS_PLAIN ? 0 : (state & AS_QFLOAT) << CUT_SHIFT);
}

static void run_conversion(Checker *checker, const Insn *copy) {
    unsigned kind = converted_kind(copy), state = checker->state[insn_input(copy, 0) - V0];
    if (copy->flags & INSN_NARROWS)
        require(checker, copy, !(state & (ANY_CONVERTED | kind << CUT_SHIFT)), "what it converts is no whole qfloat");
    else
        require(checker, copy, !(state & ~(kind << CONVERTED_SHIFT | MAY_BE_OTHER | MAY_BE_RUINED)),
                "what it converts back is still a qfloat");
    checker->state[insn_result(copy) - V0] = kind << (copy->flags & INSN_NARROWS ? CONVERTED_SHIFT : 0) |
                                             (state & (MAY_BE_OTHER | MAY_BE_RUINED) ? MAY_BE_RUINED : 0);
}

static void run_move(Checker *checker, const Insn *insn) {
    uint8_t *slot = spills_vector(insn) ? &checker->state[map_get(&checker->slots, spill_location(insn))] : NULL;
    uint8_t halves[2] = {slot && insn->result_count ? *slot : 0, 0};
    EACH_USE (use, insn) EACH_VECTOR_NUMBER(number, use)
    halves[use->reg >= W0 && number % 2] |= moved_plainly(insn, checker->state[number]);
    if (!insn->result_count) *slot = halves[0];
    EACH_DEF (def, insn) EACH_VECTOR_NUMBER(number, def) checker->state[number] = halves[def->reg >= W0 && number % 2];
}

/* Variables are not followed, so nothing is known of what is loaded from one. */
static uint8_t state_of_result(const Insn *insn, const Operand *def) {
    unsigned kind = hexagon_operand_kind(insn, def);
    if (insn->flags & INSN_MOVES_IN_FRAME) return 0;
    return kind & AS_OTHER ? MAY_BE_OTHER : kind;
}

/* A converted value may be stored in a variable. */
static void run_other(Checker *checker, const Insn *insn) {
    EACH_USE (use, insn) EACH_VECTOR_NUMBER(number, use) {
            unsigned state = checker->state[number];
            require(checker, insn, !(state >> CUT_SHIFT & hexagon_operand_kind(insn, use) & AS_QFLOAT),
                    "a move has dropped the extended bits of its input");
            require(checker, insn, !(state & ANY_CONVERTED) || insn->op == V6_vS32b_ai,
                    "its input has not been converted back");
            require(checker, insn,
                    !(state & MAY_BE_RUINED) || insn->flags & INSN_MOVES_IN_FRAME ||
                        hexagon_operand_kind(insn, use) & AS_QFLOAT,
                    "a conversion has changed an input that is no qfloat");
        }
    EACH_DEF (def, insn) EACH_VECTOR_NUMBER(number, def) checker->state[number] = state_of_result(insn, def);
}

/* The members of a packet mean what they would in order. */
static void run(Checker *checker, const Insn *insn) {
    if (insn->op == OP_COPY && insn->flags & (INSN_NARROWS | INSN_WIDENS)) run_conversion(checker, insn);
    else if (spills_vector(insn) || hexagon_moves_lanes(insn)) run_move(checker, insn);
    else run_other(checker, insn);
}

static bool merge_into(uint8_t *to, const uint8_t *from, uint32_t size) {
    uint8_t gained = 0;
    for (uint32_t at = 0; at < size; at++) gained |= from[at] & ~to[at], to[at] |= from[at];
    return gained;
}

void hexagon_check_qfloats(const Function *function) {
    if (!hexagon_has_extended_bits(function)) return;
    Checker checker = {.function = function, .size = VECTOR_REGISTERS};
    EACH_FUNCTION_INSN (insn, function)
        if (spills_vector(insn) && !map_get(&checker.slots, spill_location(insn)))
            *map_at(function->scratch, &checker.slots, spill_location(insn)) = checker.size++;
    uint8_t *entries = NEW_ARRAY(function->scratch, uint8_t, (size_t)function->block_count *checker.size);
    checker.state = NEW_ARRAY(function->scratch, uint8_t, checker.size);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        EACH (block, function->blocks) {
            memcpy(checker.state, entries + (size_t)block->id * checker.size, checker.size);
            EACH_INSN (insn, block) run(&checker, insn);
            EACH (next, block->successors)
                has_changed |= merge_into(entries + (size_t)next->id * checker.size, checker.state, checker.size);
        }
    }
}
