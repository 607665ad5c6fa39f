/* Thumb's answer to machine/target.h. */
#include "targets/thumb/thumb.h"
#include "targets/thumb/mc_bridge.h"

// clang-format off
static const Feature features[] = {
    {"mclass", FEATURE_MICROCONTROLLER}, {"v7", FEATURE_THUMB_2}, {"acquire-release", FEATURE_ACQUIRE},
    {"v8.1m.main", FEATURE_V8_1}, {"dsp", FEATURE_DSP}, {"lob", FEATURE_LOOPS}, {"fpregs", FEATURE_FLOAT_REGISTERS},
    {"vfp4d16sp", FEATURE_SINGLE}, {"fp64", FEATURE_DOUBLE}, {"fp-armv8d16sp", FEATURE_FLOAT_V8},
    {"mve", FEATURE_MVE}, {"mve.fp", FEATURE_MVE_FLOAT}, {"soft-float", FEATURE_SOFT_FLOAT}, {"strict-align", FEATURE_STRICT_ALIGN},
    {"fullfp16", FEATURE_HALF}, {"long-calls", FEATURE_LONG_CALLS}, {"reserve-r9", FEATURE_RESERVED_R9},
    {"execute-only", FEATURE_EXECUTE_ONLY}, {"no-movt", FEATURE_NO_MOVT}, {"aapcs-frame-chain", FEATURE_STANDARD_CHAIN},
    {"8msecext", FEATURE_SECURE_STATE}, {"fix-cmse-cve-2021-35465", FEATURE_LAZY_LOAD_FIX}, {"pacbti", FEATURE_AUTHENTICATION},
    {"no-bti-at-return-twice", FEATURE_UNMARKED_SECOND_RETURNS}, {"harden-sls-retbr", FEATURE_HARDENED_JUMPS},
    {"harden-sls-blr", FEATURE_HARDENED_CALLS},
    {NULL, 0},
};

#define ROUTINE(opcode, result, input, routine, ...) \
    {.op = OP_##opcode, .result_bits = (result), .input_bits = (input), .name = "__aeabi_" routine, __VA_ARGS__}
#define PLAIN(opcode, result, input, routine) ROUTINE(opcode, result, input, routine, .second_result = false)
#define FLOATING(letter, bits) \
    PLAIN(FADD, bits, bits, letter "add"), PLAIN(FSUB, bits, bits, letter "sub"), \
    PLAIN(FMUL, bits, bits, letter "mul"), PLAIN(FDIV, bits, bits, letter "div"), \
    PLAIN(FEQ, 1, bits, letter "cmpeq"), PLAIN(FGT, 1, bits, letter "cmpgt"), \
    PLAIN(FGE, 1, bits, letter "cmpge"), PLAIN(FUNORDERED, 1, bits, letter "cmpun"), \
    PLAIN(FLOAT_TO_SIGNED, 32, bits, letter "2iz"), PLAIN(FLOAT_TO_UNSIGNED, 32, bits, letter "2uiz"), \
    PLAIN(FLOAT_TO_SIGNED, 64, bits, letter "2lz"), PLAIN(FLOAT_TO_UNSIGNED, 64, bits, letter "2ulz"), \
    PLAIN(SIGNED_TO_FLOAT, bits, 32, "i2" letter), PLAIN(UNSIGNED_TO_FLOAT, bits, 32, "ui2" letter), \
    PLAIN(SIGNED_TO_FLOAT, bits, 64, "l2" letter), PLAIN(UNSIGNED_TO_FLOAT, bits, 64, "ul2" letter)
static const RuntimeRoutine routines[] = {
    PLAIN(SDIV, 64, 64, "ldivmod"), ROUTINE(SREM, 64, 64, "ldivmod", .second_result = true),
    PLAIN(UDIV, 64, 64, "uldivmod"), ROUTINE(UREM, 64, 64, "uldivmod", .second_result = true),
    PLAIN(SHL, 64, 64, "llsl"), PLAIN(LSHR, 64, 64, "llsr"), PLAIN(ASHR, 64, 64, "lasr"),
    FLOATING("f", 32), FLOATING("d", 64), PLAIN(FCONVERT, 64, 32, "f2d"), PLAIN(FCONVERT, 32, 64, "d2f"),
    PLAIN(FCONVERT, 32, 16, "h2f"), PLAIN(FCONVERT, 16, 32, "f2h"), PLAIN(FCONVERT, 16, 64, "d2h"),
    {.name = NULL},
};
// clang-format on

static const VectorUnit vector_unit = {
    .bits = 128,
    .classes = {CLASS_VECTOR, CLASS_TWO_VECTORS, CLASS_FOUR_VECTORS},
    .mask_class = CLASS_MASK,
    .flushes = true,
    .tests_under_masks = true,
    .aliases = thumb_aliases,
    .lane_intrinsics = thumb_lane_intrinsics,
    .permute = thumb_permute,
    .build_constant = thumb_build_vector_constant,
};

static const char *configure(Machine *machine, const MachineRequest *request) {
    if (!(machine->features & FEATURE_MICROCONTROLLER))
        return "unsupported CPU: it is not a Cortex-M (try -mcpu=cortex-m55)";
    if (!(machine->features & FEATURE_THUMB_2))
        return "unsupported CPU: Armv6-M and Armv8-M Baseline (Cortex-M0, M0+, M1 and M23) are not supported; use "
               "clang";
    machine->lacks_float_bank = !(machine->features & FEATURE_FLOAT_REGISTERS);
    if (request->soft_float || machine->features & FEATURE_SOFT_FLOAT) machine->features &= ~FEATURE_FLOAT_REGISTERS;
    if (!(machine->features & FEATURE_FLOAT_REGISTERS)) machine->features &= ~FEATURE_SINGLE;
    if (!(machine->features & FEATURE_SINGLE)) machine->features &= ~(FEATURE_DOUBLE | FEATURE_FLOAT_V8 | FEATURE_HALF);
    if (!(machine->features & FEATURE_HALF)) machine->features &= ~FEATURE_MVE_FLOAT;
    if (!(machine->features & FEATURE_FLOAT_REGISTERS)) machine->features &= ~FEATURE_MVE;
    machine->vectors = machine->features & FEATURE_MVE ? &vector_unit : NULL;
    machine->has_long_calls = machine->features & FEATURE_LONG_CALLS;
    machine->is_execute_only = machine->features & FEATURE_EXECUTE_ONLY;
    machine->reserved = machine->reserved_with =
        machine->features & FEATURE_RESERVED_R9 || request->has_static_base ? R9 : 0;
    machine->frame_pointer = machine->features & FEATURE_STANDARD_CHAIN ? R11 : R7;
    machine->stops_speculation = machine->features & (FEATURE_HARDENED_JUMPS | FEATURE_HARDENED_CALLS);
    if (machine->is_execute_only && machine->features & FEATURE_NO_MOVT) return "execute-only code needs movt";
    machine->aligns_handlers = machine->features & FEATURE_ACQUIRE; /* before Armv8-M, CCR.STKALIGN may be off */
    machine->variadics = VARIADICS_CONTIGUOUS;
    machine->has_float_registers = machine->features & FEATURE_FLOAT_REGISTERS;
    machine->passes_floats_in_registers = request->hard_float_abi;
    machine->allows_unaligned = !(machine->features & FEATURE_STRICT_ALIGN);
    machine->loop_levels = 1;
    machine->emulates_loops = !(machine->features & FEATURE_LOOPS);
    return NULL;
}

static bool can_post_increment(Type type, uint32_t bytes, int64_t step) {
    int64_t unit = MIN(bytes / type_lane_count(type), 4);
    if (type_total_bits(type) > 128) return step == bytes;
    if (type_lanes(type)) return step % unit == 0 && magnitude(step / unit) <= 127;
    /* Two floats may be moved as one. */
    return type_is_float(type) ? bytes >= 4 && (step == bytes || step == 8) : magnitude(step) <= 255;
}

const Target thumb_target = {
    .name = "thumb",
    .architectures = (const char *const[]){"thumb", "thumbv*", "arm", "armv*", NULL},
    .default_triple = "thumbv8.1m.main-none-eabi",
    .data_layout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    .backend = &mc_thumb_backend,
    .features = features,
    .configure = configure,
    .cores = thumb_cores,
    .opcodes = thumb_opcodes,

    .registers = thumb_registers,
    .register_count = THUMB_REGISTER_COUNT,
    .unit_count = 51,
    .classes = thumb_classes,
    .class_count = THUMB_CLASS_COUNT,
    .predicate_class = CLASS_WORD,
    .word_class = CLASS_WORD,
    .single_class = CLASS_SINGLE,
    .double_class = CLASS_DOUBLE,
    .stack_pointer = SP,
    .frame_base = R0 + 6,
    .static_base = R9,
    .flags = FLAGS,
    .float_flags = FLOAT_FLAGS,
    .stack_align = 8,
    .favours = {.registers = 0xff << R0, .gain = thumb_low_register_gain},

    .vector_unit = &vector_unit,
    .assembly = &thumb_assembly,
    .packing = &thumb_packing,
    .calls = {.has_plain_interrupts = true,
              .has_safeguards = true,
              .convention = &thumb_convention,
              .vector_passing = thumb_vector_passing,
              .routines = routines,
              .routine_convention = CONVENTION_INTEGER_REGISTERS},
    .frames = {.unwinder = &thumb_unwinder, .step = thumb_step_frame, .build = thumb_build_frame},
    .selection = {.supports = thumb_supports,
                  .value = thumb_select_value,
                  .condition = thumb_select_condition,
                  .intrinsics = &thumb_intrinsics},
    .addressing = {.add_immediate = ADD_IMMEDIATE,
                   .build_reference = thumb_build_reference,
                   .least_offset = -255,
                   .greatest_offset = 1020,
                   .pairs_words = true,
                   .can_post_increment = can_post_increment,
                   .load_address = MOVE_WORD,
                   .base_reach = 4095},
    .loops = {.counters = (const uint8_t[]){LR}, .has_test = true},
    .issue = {.pairs = thumb_pairs, .needs_opener = thumb_needs_vpst, .usage = thumb_usage, .latency = thumb_latency},
    .output = {.call_bytes = 4,
               .return_bytes = 2,
               .code_align = 2,
               .has_constants_with_code = true,
               .inline_table_limit = 8192,
               .secure_entry_prefix = "__acle_se_",
               .base_offset_specifier = "sbrel",
               .thread_offset_specifier = "TLSLDO",
               .encode = thumb_encode,
               .begin_module = thumb_write_attributes},
    .behaviour = {.meanings = thumb_meanings,
                  .holds = thumb_holds,
                  .decode = thumb_decode,
                  .loop_masked = INSN_TAIL_MASKED},

    .passes = &thumb_passes,
    .check = thumb_check,
};
