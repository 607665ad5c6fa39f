#include "check/validate/routines.h"

#include "check/validate/passage.h"
#include "lower/lowering.h"

typedef struct {
    Opcode op, second; /* the second gives a second result. FREEZE stands for a function that finds a thread's data */
    Type result, input;
    uint32_t input_count;
    ConventionKind convention;
    int32_t if_true, if_false; /* what a comparison returns */
    Passage passage;
} Routine;

static bool is_comparison(Opcode op) { return op >= OP_FEQ && op <= OP_FUNORDERED; }

static uint32_t input_count_of(Opcode op) {
    return op == OP_FMA || op >= OP_MEMCPY ? 3 : op >= OP_FNEG && op != OP_FMIN && op != OP_FMAX ? 1 : 2;
}

static Routine routine_for(Opcode op, Type result, Type input) {
    return (Routine){.op = op, .result = result, .input = input, .input_count = input_count_of(op), .if_true = 1};
}

static Routine of_target(const Target *target, const char *name) {
    Routine routine = {0};
    if (target->calls.aligned_copy && !strcmp(name, target->calls.aligned_copy))
        return routine_for(OP_MEMCPY, TYPE_I32, TYPE_I32);
    for (const RuntimeRoutine *row = target->calls.routines; row->name; row++) {
        if (strcmp(row->name, name) != 0) continue;
        bool takes_float = row->op >= OP_FEQ && row->op != OP_SIGNED_TO_FLOAT && row->op != OP_UNSIGNED_TO_FLOAT;
        bool gives_float = row->op >= OP_FADD && row->op < OP_FLOAT_TO_SIGNED;
        if (row->second_result) routine.second = row->op;
        else
            routine = routine_for(row->op, gives_float * TYPE_FLOATING | row->result_bits,
                                  takes_float * TYPE_FLOATING | row->input_bits);
    }
    routine.convention = target->calls.routine_convention;
    return routine;
}

static Routine of_c_library(const char *name) {
    static const Type formats[] = {TYPE_F32, TYPE_F64, TYPE_F128};
    for (unsigned op = 0; op < OP_FIRST_TARGET; op++) {
        size_t length = library_names[op] ? strlen(library_names[op]) : 0;
        if (!length || strncmp(name, library_names[op], length) != 0) continue;
        if (op >= OP_MEMCPY && !name[length]) return routine_for(op, TYPE_I32, TYPE_I32);
        for (size_t at = 0; op < OP_MEMCPY && at < COUNT_OF(formats); at++)
            if (!strcmp(name + length, type_math_suffix(formats[at]))) return routine_for(op, formats[at], formats[at]);
    }
    return (Routine){0};
}

static Type type_of_mode(const char *mode) {
    static const struct {
        char name[3];
        Type type;
    } modes[] = {{"bf", TYPE_BF16}, {"hf", TYPE_F16}, {"sf", TYPE_F32}, {"df", TYPE_F64},
                 {"tf", TYPE_F128}, {"si", TYPE_I32}, {"di", TYPE_I64}, {"ti", 128}};
    for (size_t at = 0; at < COUNT_OF(modes); at++)
        if (!strncmp(mode, modes[at].name, 2)) return modes[at].type;
    return TYPE_NONE;
}

/* A conversion's name has the modes of its input and its result. */
static Routine of_run_time_library(const char *name) {
    static const struct {
        const char *stem;
        Opcode op;
        int32_t if_true, if_false;
    } rows[] = {{"__extend", OP_FCONVERT, 0, 0},
                {"__trunc", OP_FCONVERT, 0, 0},
                {"__floatun", OP_UNSIGNED_TO_FLOAT, 0, 0},
                {"__float", OP_SIGNED_TO_FLOAT, 0, 0},
                {"__fixuns", OP_FLOAT_TO_UNSIGNED, 0, 0},
                {"__fix", OP_FLOAT_TO_SIGNED, 0, 0},
                {"__addtf3", OP_FADD, 0, 0},
                {"__subtf3", OP_FSUB, 0, 0},
                {"__multf3", OP_FMUL, 0, 0},
                {"__divtf3", OP_FDIV, 0, 0},
                {"__eqtf2", OP_FEQ, 0, 1},
                {"__gttf2", OP_FGT, 1, 0},
                {"__getf2", OP_FGE, 0, -1},
                {"__unordtf2", OP_FUNORDERED, 1, 0}};
    for (size_t at = 0; at < COUNT_OF(rows); at++) {
        if (strncmp(name, rows[at].stem, strlen(rows[at].stem)) != 0) continue;
        const char *modes = name + strlen(rows[at].stem);
        bool converts = rows[at].op >= OP_FCONVERT;
        Type input = converts ? type_of_mode(modes) : TYPE_F128,
             result = converts && input ? type_of_mode(modes + 2) : input;
        if (!result || (!converts && *modes)) continue;
        Routine routine = routine_for(rows[at].op, is_comparison(rows[at].op) ? TYPE_I1 : result, input);
        routine.if_true = rows[at].if_true, routine.if_false = rows[at].if_false;
        return routine;
    }
    return (Routine){0};
}

static Routine of_threads(const char *name) {
    bool has_input = !strcmp(name, "__tls_get_addr") || !strcmp(name, "__emutls_get_address");
    if (!has_input && strcmp(name, "__aeabi_read_tp") != 0) return (Routine){0};
    return (Routine){.op = OP_FREEZE, .result = TYPE_I32, .input = TYPE_I32, .input_count = has_input};
}

static const Routine *describe(const Function *function, const char *name) {
    Routine routine = of_target(target_of(function), name);
    if (!routine.op) routine = of_c_library(name);
    if (!routine.op) routine = of_run_time_library(name);
    if (!routine.op) routine = of_threads(name);
    bool shifts = routine.op == OP_SHL || routine.op == OP_LSHR || routine.op == OP_ASHR;
    Type inputs[] = {routine.input, shifts ? TYPE_I32 : routine.input, routine.input},
         result = is_comparison(routine.op) ? TYPE_I32 : routine.result;
    Signature signature = {.result_layout = {.fields = {&(Field){result, 0}, 1, 1}},
                           .arguments = (ArgumentFacts[3]){0},
                           .named_count = routine.input_count,
                           .convention = routine.convention};
    if (routine.op)
        routine.passage = passage_for(function, &signature, (TypeVector){inputs, routine.input_count, 3},
                                      (TypeVector){(Type[]){result, result}, 1 + !!routine.second, 2});
    return arena_copy(function->arena, &routine, sizeof routine);
}

static const Routine *routine_at(Run *run, uint32_t address) {
    const Routine *known = (const Routine *)(uintptr_t)map_get(&run->routines, address);
    SymbolId symbol = known ? 0 : symbol_at(run->addresses, address);
    if (!symbol) return known;
    known = describe(run->function, module_symbol(run->addresses->module, symbol)->name);
    *map_at(run->function->arena, &run->routines, address) = (uintptr_t)known;
    return known;
}

static uint32_t word_in(Run *run, Place place) {
    uint32_t word;
    if (any_is_set(place.bytes + run->size, sizeof word)) run_fail(run, "it depends on a value that is not defined");
    memcpy(&word, place.bytes, sizeof word);
    return word;
}

/* `places` has the inputs, and then room for the results. */
static void compute(Run *run, const Routine *routine, Place *places) {
    enum { THREAD_DATA = 0x3c000000, THREAD_DATA_BYTES = 1 << 24 };
    Place *results = places + 3;
    uint32_t word = 0;
    if (routine->op >= OP_MEMCPY) {
        run_block_operation(
            run, routine->op,
            (uint32_t[]){word = word_in(run, places[0]), word_in(run, places[1]), word_in(run, places[2])}, NULL);
    } else if (routine->op == OP_FREEZE) {
        word =
            THREAD_DATA + (hash_mix(1, routine->input_count ? word_in(run, places[0]) : 0) % THREAD_DATA_BYTES & -4096);
    } else {
        run_opcode(run, routine->op, results[0], places);
        if (routine->second) run_opcode(run, routine->second, results[1], places);
        if (!is_comparison(routine->op)) return;
        word = results->bytes[0] ? routine->if_true : routine->if_false;
    }
    memcpy(results->bytes, &word, sizeof word);
}

bool run_routine(Run *run, const Event *call) {
    enum { WIDEST = 16 };
    const Routine *routine = routine_at(run, call->callee);
    if (!routine || !routine->op) return false;
    Place places[5];
    for (unsigned at = 0; at < COUNT_OF(places); at++) {
        uint8_t *bytes = run_spare_vector(run) + at * WIDEST;
        memset(bytes, 0, WIDEST), memset(bytes + run->size, false, WIDEST);
        places[at] = place_of_type(run->function,
                                   at < 3                       ? routine->input
                                   : is_comparison(routine->op) ? TYPE_I32
                                                                : routine->result,
                                   bytes);
    }
    uint32_t buffer = routine->passage.has_buffer ? first_word(run) : 0;
    slices_receive(run, routine->passage.arguments, outgoing_base(run, call->insn), places);
    compute(run, routine, places);
    run_spoil_registers(run, call->insn);
    slices_send(run, routine->passage.results, buffer, run, places + 3);
    memset(run_spare_vector(run) + run->size, false, MAX_VECTOR_BYTES);
    return true;
}
