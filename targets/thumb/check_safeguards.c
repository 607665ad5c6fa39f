/* The machine checker's proof of the safeguards. It runs their encoded instructions on symbols, and so finds what each register
 * holds where control leaves the secure state or the function, and that a non-secure callee can spoil nothing. */
#include "ir/print.h"
#include "targets/thumb/mc_bridge.h"
#include "targets/thumb/passes/sequence.h"

/* Registers of one unit go by their own numbers, and the rest of the state follows. */
enum { STATUS = THUMB_REGISTER_COUNT, PLACE_COUNT };
/* Beside a place, whose value at the start of the run it is. */
enum { ZERO = 0, UNKNOWN = PLACE_COUNT, FOREIGN, CONTROL, FLOATS_ARE_SECURE };
enum { ALL_SINGLES = 32, MOST_STACKED = 128 };

typedef struct {
    uint32_t origin, cleared; /* the second has the bits that are known to be zero */
} Value;

typedef struct {
    const Function *function;
    const Insn *insn;
    Value places[PLACE_COUNT], stack[MOST_STACKED], hidden[PLACE_COUNT];
    uint32_t depth, guarded_words;
    bool is_authenticated;
} Proof;

static void require(const Proof *proof, bool holds, const char *breach) {
    REQUIRE(proof->function, holds, "machine check: %s: '%s'", breach, insn_text(proof->function, proof->insn));
}

static Reg register_at(const McInsn *encoded, int index) {
    const char *name = encoded->operands[index].name;
    Reg reg = 1;
    while (reg < THUMB_REGISTER_COUNT && thumb_registers[reg].name != name) reg++;
    return reg < THUMB_REGISTER_COUNT ? reg : FLAGS; /* a list calls them APSR */
}

static bool is_floating(Reg place) {
    return (place >= S0 && place < S0 + ALL_SINGLES) || place == P0 || place == STATUS;
}

/* What lies above the run's own part of the stack was put there on the way in. */
static Value pop(Proof *proof) { return proof->depth ? proof->stack[--proof->depth] : (Value){FOREIGN, 0}; }

static void push(Proof *proof, Value value) {
    require(proof, proof->depth < MOST_STACKED, "it pushes too much");
    proof->stack[proof->depth++] = value;
}

static void set(Proof *proof, Reg reg, Value value) {
    const RegisterInfo *info = &thumb_registers[reg];
    if (info->unit_count == 2) proof->places[info->halves[0]] = proof->places[info->halves[1]] = value;
    else proof->places[reg] = value;
}

/* ---- Instructions. The last parameter is the row's. ---- */

static void run_push(Proof *proof, const McInsn *encoded, int first) {
    for (int at = (int)encoded->count - 1; at >= first; at--) {
        const RegisterInfo *info = &thumb_registers[register_at(encoded, at)];
        if (info->unit_count == 2)
            push(proof, proof->places[info->halves[1]]), push(proof, proof->places[info->halves[0]]);
        else push(proof, proof->places[register_at(encoded, at)]);
    }
}

static void run_pop(Proof *proof, const McInsn *encoded, int first) {
    for (int at = first; at < (int)encoded->count; at++) {
        const RegisterInfo *info = &thumb_registers[register_at(encoded, at)];
        if (info->unit_count == 1) proof->places[register_at(encoded, at)] = pop(proof);
        for (unsigned half = 0; info->unit_count == 2 && half < 2; half++)
            proof->places[info->halves[half]] = pop(proof);
    }
}

static void run_stack_step(Proof *proof, const McInsn *encoded, int deepens) {
    for (int64_t words = encoded->operands[2].value; words > 0; words--)
        if (deepens) push(proof, (Value){UNKNOWN, 0});
        else pop(proof);
}

static void run_clear(Proof *proof, const McInsn *encoded, int first) {
    for (int at = first; at < (int)encoded->count; at++) set(proof, register_at(encoded, at), (Value){ZERO, 0});
}

static void run_constant(Proof *proof, const McInsn *encoded, int at) {
    set(proof, register_at(encoded, 0), (Value){encoded->operands[at].value ? UNKNOWN : ZERO, 0});
    if (at == 2 && !insn_guard(proof->insn)) proof->places[FLAGS].origin = UNKNOWN;
}

static void run_move(Proof *proof, const McInsn *encoded, int last) {
    require(proof, register_at(encoded, 1) == register_at(encoded, last), "it joins two registers");
    set(proof, register_at(encoded, 0), proof->places[register_at(encoded, 1)]);
}

static void run_bit_clear(Proof *proof, const McInsn *encoded, int at) {
    Value value = proof->places[register_at(encoded, 1)];
    set(proof, register_at(encoded, 0), (Value){value.origin, value.cleared | (uint32_t)encoded->operands[at].value});
}

static void run_read(Proof *proof, const McInsn *encoded, int place) {
    set(proof, register_at(encoded, 0), proof->places[place]);
}
static void run_write(Proof *proof, const McInsn *encoded, int place) {
    proof->places[place] = proof->places[register_at(encoded, 0)];
}

static void run_read_special(Proof *proof, const McInsn *encoded, int at) {
    set(proof, register_at(encoded, 0), (Value){encoded->operands[at].value == SPECIAL_CONTROL ? CONTROL : UNKNOWN, 0});
}

static void run_write_flags(Proof *proof, const McInsn *encoded, int at) {
    int64_t all = SPECIAL_FLAGS | (proof->function->machine->features & FEATURE_DSP ? SPECIAL_LANE_FLAGS : 0);
    require(proof, encoded->operands[0].value == all, "it does not write all the flags");
    proof->places[FLAGS] = proof->places[register_at(encoded, at)];
}

static void run_test(Proof *proof, const McInsn *encoded, int at) {
    bool asks = proof->places[register_at(encoded, 0)].origin == CONTROL &&
                encoded->operands[at].value == SECURE_FLOATS_ARE_ACTIVE;
    proof->places[FLAGS] = (Value){asks ? FLOATS_ARE_SECURE : UNKNOWN, 0};
}

/* Saving the secure context gives FPSCR the non-secure default. */
static void run_context(Proof *proof, const McInsn *encoded, int saves) {
    require(proof, encoded->operands[2].value == (saves ? -8 : 8), "it leaves the stack misaligned");
    if (saves)
        push(proof, (Value){UNKNOWN, 0}), push(proof, proof->places[STATUS]),
            proof->places[STATUS] = (Value){FOREIGN, 0};
    else proof->places[STATUS] = pop(proof), pop(proof);
}

static void run_lazy_move(Proof *proof, const McInsn *encoded, int saves) {
    require(proof, register_at(encoded, 0) == SP && proof->depth >= LAZY_FRAME_BYTES / 4,
            "it has no room for the floating registers");
    for (uint32_t at = 1; at <= LAZY_FRAME_BYTES / 4; at++)
        require(proof, proof->stack[proof->depth - at].origin == UNKNOWN, "its room holds something else");
    for (Reg place = 1; place < PLACE_COUNT; place++) {
        if (is_floating(place) && saves)
            proof->hidden[place] = proof->places[place], proof->places[place] = (Value){ZERO, 0};
        else if (is_floating(place)) proof->places[place] = proof->hidden[place];
    }
}

static void run_authenticate(Proof *proof, const McInsn *encoded, int unused) {
    (void)encoded, (void)unused;
    proof->is_authenticated = proof->places[R12].origin == R12 && proof->places[LR].origin == LR;
}

static void run_nothing(Proof *proof, const McInsn *encoded, int unused) { (void)proof, (void)encoded, (void)unused; }

// clang-format off
static const struct {
    const char *opcode;
    void (*run)(Proof *proof, const McInsn *encoded, int detail);
    int detail;
} rows[] = {
    {"tPUSH", run_push, 2}, {"t2STMDB_UPD", run_push, 4}, {"VSTMDDB_UPD", run_push, 4},
    {"tPOP", run_pop, 2}, {"t2LDMIA_UPD", run_pop, 4}, {"VLDMDIA_UPD", run_pop, 4},
    {"tSUBspi", run_stack_step, true}, {"tADDspi", run_stack_step, false},
    {"t2CLRM", run_clear, 2}, {"VSCCLRMS", run_clear, 2}, {"VSCCLRMD", run_clear, 2},
    {"t2MOVi", run_constant, 1}, {"tMOVi8", run_constant, 2}, {"t2BICri", run_bit_clear, 2}, {"t2TSTri", run_test, 1},
    {"VMOVSR", run_move, 1}, {"VMOVDRR", run_move, 2}, {"VMSR_P0", run_move, 1},
    {"VMRS", run_read, STATUS}, {"VMSR", run_write, STATUS}, {"VMSR_VPR", run_write, P0},
    {"t2MRS_M", run_read_special, 1}, {"t2MSR_M", run_write_flags, 1},
    {"VSTR_FPCXTS_pre", run_context, true}, {"VLDR_FPCXTS_post", run_context, false}, {"VLDR_FPCXTNS_post", run_context, false},
    {"VLSTM", run_lazy_move, true}, {"VLLDM", run_lazy_move, false}, {"t2AUT", run_authenticate, 0},
    {"t2BTI", run_nothing, 0}, {MC_ARM_BITS, run_nothing, 0},
};
// clang-format on

/* What runs only while the floating registers are the secure state's counts as run: otherwise they hold nothing of its. */
static void run_step(Proof *proof, const Insn *step) {
    proof->insn = step;
    if (step->op == t2IT) return;
    const Operand *guard = insn_guard(step);
    require(proof, !guard || (guard->condition == IF_NE && proof->places[FLAGS].origin == FLOATS_ARE_SECURE),
            "it may be skipped");
    Proof before = *proof;
    size_t row = 0;
    while (row < COUNT_OF(rows) && strcmp(rows[row].opcode, step->verbatim->opcode) != 0) row++;
    require(proof, row < COUNT_OF(rows), "it has no place in a safeguard");
    rows[row].run(proof, step->verbatim, rows[row].detail);
    require(proof, !before.depth || (int64_t)proof->depth - before.depth == step->operands[1].value / 4,
            "it moves SP by another amount");
    /* A word must be written again on both ways before it counts as known. */
    bool is_last_guarded = guard && !(step->next->op == t2IT || insn_guard(step->next));
    for (Reg place = R0; guard && place <= PC; place++) {
        if (memcmp(&before.places[place], &proof->places[place], sizeof(Value)) != 0)
            proof->guarded_words |= 1u << place;
        if (is_last_guarded && proof->guarded_words >> place & 1) proof->places[place] = (Value){UNKNOWN, 0};
    }
}

/* ---- What they must achieve ---- */

static bool starts_with(const Insn *step, const char *opcode) {
    return step && step->op == VERBATIM && !strncmp(step->verbatim->opcode, opcode, strlen(opcode));
}

static bool is_step(const Insn *insn) {
    return insn && (insn->op == VERBATIM || (insn->op == t2IT && insn->next->op == VERBATIM));
}

/* Runs the steps from `first` up to `end`. */
static Proof run_from(const Function *function, const Insn *first, const Insn *end) {
    Proof proof = {.function = function};
    for (Reg place = 1; place < PLACE_COUNT; place++) proof.places[place] = (Value){place, 0};
    for (const Insn *step = first; step != end; step = step->next) run_step(&proof, step);
    proof.insn = end;
    return proof;
}

static bool is_in(RegisterSet set, Reg place) {
    return place <= PC ? set.words >> (place - R0) & 1 : place < S0 + ALL_SINGLES && set.singles >> (place - S0) & 1;
}

static void require_values(const Proof *proof, RegisterSet set, bool are_own, const char *breach) {
    for (Reg place = R0; place < S0 + ALL_SINGLES; place++)
        if (is_in(set, place))
            require(proof,
                    proof->places[place].origin == (are_own ? place : ZERO) &&
                        (!are_own || !proof->places[place].cleared),
                    breach);
}

static void require_nothing_leaks(const Proof *proof, RegisterSet visible) {
    const Machine *machine = proof->function->machine;
    RegisterSet passed = registers_passed(proof->insn);
    Value status = proof->places[STATUS];
    uint32_t flags = EXCEPTION_FLAGS | COMPARISON_FLAGS;
    require_values(proof, passed, true, "a value that it passes is lost");
    require_values(proof, (RegisterSet){visible.words & ~passed.words, visible.singles & ~passed.singles}, false,
                   "a register leaves the secure state uncleared");
    require(proof, proof->places[FLAGS].origin == ZERO, "the flags leave the secure state uncleared");
    require(proof,
            !visible.singles || status.origin == ZERO || status.origin == FOREIGN ||
                ((status.cleared & flags) == flags && !(machine->features & FEATURE_V8_1)),
            "FPSCR leaves the secure state uncleared");
    require(proof, !(machine->features & FEATURE_V8_1) || proof->places[P0].origin == ZERO,
            "VPR leaves the secure state uncleared");
}

static void check_call(const Function *function, const Insn *call) {
    const Insn *first = call;
    while (is_step(first->previous) && !starts_with(first, "t2STMDB_UPD")) first = first->previous;
    Proof proof = run_from(function, first, call);
    require_nothing_leaks(&proof, (RegisterSet){ARGUMENT_WORDS | SAVED_WORDS, UINT32_MAX});
    require(&proof, insn_input(call, 0) == R12 && proof.places[R12].origin == R12 && proof.places[R12].cleared == 1,
            "its callee would run in the secure state");
    require(&proof, proof.depth % 2 == 0, "it leaves the stack misaligned");
    RegisterSet results = registers_returned(call), kept = {SAVED_WORDS, ~(uint32_t)ARGUMENT_SINGLES};
    for (Reg place = 1; place < PLACE_COUNT; place++)
        proof.places[place] = (Value){is_in(results, place) ? FOREIGN : UNKNOWN, 0};
    for (const Insn *step = call->next; proof.depth && is_step(step); step = step->next) run_step(&proof, step);
    proof.insn = call;
    require(&proof, !proof.depth && proof.places[STATUS].origin == STATUS, "its callee may change the stack or FPSCR");
    require_values(&proof, kept, true, "its callee may change a saved register");
    for (Reg place = R0; place < S0 + ALL_SINGLES; place++)
        require(&proof, !is_in(results, place) || proof.places[place].origin == FOREIGN, "its result is lost");
}

/* The steps of the way out follow the last that belongs to a call or to the way in. */
static const Insn *first_step_out(const Insn *exit) {
    static const char *const ends[] = {"t2LDMIA_UPD", "t2PAC", "tHINT", "tBL", "VSTR_FPCXTNS", "tPUSH"};
    const Insn *first = exit;
    for (; is_step(first->previous); first = first->previous)
        for (size_t at = 0; at < COUNT_OF(ends); at++)
            if (starts_with(first->previous, ends[at])) return first;
    return first;
}

static void check_exit(const Function *function, const Insn *exit, RegisterSet zeroed) {
    const Machine *machine = function->machine;
    Proof proof = run_from(function, first_step_out(exit), exit);
    RegisterSet results = registers_passed(exit);
    require(&proof, proof.is_authenticated == function->frame.is_signed, "it does not authenticate its return address");
    require_values(
        &proof,
        (RegisterSet){results.words | SAVED_WORDS | 1 << (LR - R0), results.singles | ~(uint32_t)ARGUMENT_SINGLES},
        true, "a value that it passes is lost");
    if (function->safeguards.is_secure_entry) {
        bool has_floats = !machine->lacks_float_bank || machine->features & FEATURE_V8_1;
        require(&proof, exit->op == OP_RETURN, "it stays in the secure state");
        require_nothing_leaks(&proof, (RegisterSet){ARGUMENT_WORDS | SCRATCH_WORD, has_floats ? ARGUMENT_SINGLES : 0});
    } else if (function->safeguards.zeroing && exit->op != OP_TAIL_CALL) {
        require_values(&proof,
                       (RegisterSet){zeroed.words & ~results.words,
                                     function->safeguards.saves_floats ? 0 : zeroed.singles & ~results.singles},
                       false, "a register is not zeroed");
    }
}

static void check_entry(const Function *function) {
    const Insn *step = function->blocks.items[0]->first->next;
    Proof proof = {.function = function, .insn = step};
    require(&proof, !function->safeguards.marks_targets || starts_with(step, "t2BTI") || starts_with(step, "t2PACBTI"),
            "the function does not start with the mark of a target");
    int64_t depth = 0;
    for (; is_step(step) && !starts_with(step, "t2PAC"); step = step->next) depth += step->operands[1].value;
    require(&proof, !function->frame.is_signed || (starts_with(step, "t2PAC") && !depth),
            "the return address is not signed first");
}

void thumb_check_safeguards(const Function *function) {
    EACH_FUNCTION_INSN (insn, function)
        if ((insn->op == OP_CALL || insn->op == OP_INVOKE) && insn->signature->is_non_secure)
            check_call(function, insn);
    if (!has_safeguards(function)) return;
    check_entry(function);
    RegisterSet zeroed = registers_to_zero(function);
    EACH (block, function->blocks)
        if (insn_is(block->last, LEAVES_FUNCTION) && !function->frame.is_naked)
            check_exit(function, block->last, zeroed);
}
