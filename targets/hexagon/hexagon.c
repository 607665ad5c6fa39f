/* Hexagon's answer to targets/target.h. */
#include "targets/hexagon/hexagon.h"

#include "isel/selector.h"

static const Feature features[] = {{"v60", FEATURE_V60},
                                   {"v62", FEATURE_V62},
                                   {"v65", FEATURE_V65},
                                   {"v66", FEATURE_V66},
                                   {"v68", FEATURE_V68},
                                   {"audio", FEATURE_AUDIO},
                                   {"hvx", FEATURE_HVX},
                                   {"tinycore", FEATURE_TINY_CORE},
                                   {"v67", FEATURE_V67},
                                   {"long-calls", FEATURE_LONG_CALLS},
                                   {"reserved-r19", FEATURE_RESERVED_R19},
                                   {NULL, 0}};

// clang-format off
#define ROUTINE(opcode, bits, routine) {.op = OP_##opcode, .result_bits = (bits), .input_bits = (bits), .name = "__hexagon_" routine}
static const RuntimeRoutine routines[] = {
    ROUTINE(SDIV, 32, "divsi3"), ROUTINE(UDIV, 32, "udivsi3"), ROUTINE(SREM, 32, "modsi3"), ROUTINE(UREM, 32, "umodsi3"),
    ROUTINE(SDIV, 64, "divdi3"), ROUTINE(UDIV, 64, "udivdi3"), ROUTINE(SREM, 64, "moddi3"), ROUTINE(UREM, 64, "umoddi3"),
    ROUTINE(FADD, 64, "adddf3"), ROUTINE(FSUB, 64, "subdf3"), ROUTINE(FMUL, 64, "muldf3"), ROUTINE(FDIV, 64, "divdf3"),
    ROUTINE(FSQRT, 32, "sqrtf"),
    {.name = NULL},
};
// clang-format on

static const char *configure(Machine *machine, const MachineRequest *request) {
    if (machine->features & FEATURE_LONG_CALLS) return "unsupported feature 'long-calls'";
    if (machine->features & FEATURE_RESERVED_R19) return "unsupported feature 'reserved-r19'";
    if (machine->features & FEATURE_TINY_CORE) return "unsupported CPU: the tiny cores have other packet rules";
    if (strstr(request->triple, "musl"))
        machine->unsupported_variadics = "unsupported variable arguments under the musl convention";
    machine->loop_levels = 2;
    return NULL;
}

/* Small integer lanes are packed into words and pairs. With HVX, longer vectors would go in its registers. */
static VectorPassing vector_passing(const Machine *machine, Type vector) {
    unsigned bits = type_bits(vector), bytes = type_bytes(vector);
    bool is_regular =
        is_power_of_two(type_lanes(vector)) && is_power_of_two(bits) && bits >= 8 && bits <= 64 && bytes >= 4;
    if (!is_regular || (bytes > 8 && machine->features & FEATURE_HVX)) return (VectorPassing){.part = TYPE_NONE};
    Type part = type_is_float(vector) ? type_element(vector) : bytes == 4 ? TYPE_I32 : TYPE_I64;
    return (VectorPassing){part, type_lanes(vector), {.starts_even = bytes > 4}};
}

static bool can_post_increment(Type type, uint32_t bytes, int64_t step) {
    (void)type;
    return step % bytes == 0 && step / bytes >= -8 && step / bytes <= 7;
}

bool takes_constant_store(const Selector *selector, Reg base) {
    Operand slot;
    return !match_address(selector, base, true, &slot);
}

const Target hexagon_target = {
    .name = "hexagon",
    .architectures = (const char *const[]){"hexagon", NULL},
    .default_triple = "hexagon-unknown-elf",
    .data_layout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-"
                   "v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048",
    .backend = &mc_hexagon_backend,
    .features = features,
    .configure = configure,
    .registers = hexagon_registers,
    .register_count = HEXAGON_REGISTER_COUNT,
    .unit_count = 38,
    .classes = hexagon_classes,
    .class_count = HEXAGON_CLASS_COUNT,
    .predicate_class = CLASS_PREDICATE,
    .word_class = CLASS_WORD,
    .double_word_class = CLASS_PAIR,
    .stack_pointer = R29,
    .frame_base = R0 + 27,
    .add_immediate = A2_addi,
    .stack_align = 8,
    .function_align = 16,
    .loop_align = 16,
    .convention = &hexagon_convention,
    .vector_passing = vector_passing,
    .routines = routines,
    .inline_copy_limit = 12,
    .speculation_limit = 10,
    .opcodes = hexagon_opcodes,
    .supports = hexagon_supports,
    .select_value = hexagon_select_value,
    .select_condition = hexagon_select_condition,
    .intrinsics = &hexagon_intrinsics,
    .constraint_codes = hexagon_constraint_codes,
    .register_alias = hexagon_register_alias,
    .assembly_operand = hexagon_assembly_operand,
    .least_offset = -1024,
    .greatest_offset = 1023,
    .can_post_increment = can_post_increment,
    .loop_counters = (const uint8_t[]){LC0, LC1},
    .loop_immediate_limit = 1023,
    .issue_slots = PACKET_WORDS,
    .has_packets = true,
    .usage = hexagon_usage,
    .latency = hexagon_latency,
    .after_selection = hexagon_after_selection,
    .build_frame = hexagon_build_frame,
    .before_packets = hexagon_before_packets,
    .finalise = hexagon_finalise,
    .check = hexagon_check,
    .encode = hexagon_encode,
};
