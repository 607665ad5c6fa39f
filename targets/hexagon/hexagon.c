/* Hexagon's answer to machine/target.h. */
#include "targets/hexagon/hexagon.h"

#include "emit/unwind.h"

static const Feature features[] = {{"v60", FEATURE_V60},
                                   {"v62", FEATURE_V62},
                                   {"v65", FEATURE_V65},
                                   {"v66", FEATURE_V66},
                                   {"v68", FEATURE_V68},
                                   {"audio", FEATURE_AUDIO},
                                   {"tinycore", FEATURE_TINY_CORE},
                                   {"v67", FEATURE_V67},
                                   {"packets", FEATURE_PACKETS},
                                   {"nvs", FEATURE_NEW_VALUE_STORES},
                                   {"nvj", FEATURE_NEW_VALUE_JUMPS},
                                   {"memops", FEATURE_MEMORY_OPERATIONS},
                                   {"long-calls", FEATURE_LONG_CALLS},
                                   {"reserved-r19", FEATURE_RESERVED_R19},
                                   {"hvx-length64b", FEATURE_HVX_SHORT},
                                   {"hvx-length128b", FEATURE_HVX_LONG},
                                   {"hvx-qfloat", FEATURE_HVX_QFLOAT},
                                   {"hvx-ieee-fp", FEATURE_HVX_IEEE},
                                   {"hvxv60", FEATURE_HVX_V60},
                                   {"hvxv62", FEATURE_HVX_V62},
                                   {"hvxv65", FEATURE_HVX_V65},
                                   {"hvxv66", FEATURE_HVX_V66},
                                   {"hvxv68", FEATURE_HVX_V68},
                                   {"hvxv69", FEATURE_HVX_V69},
                                   {"hvxv73", FEATURE_HVX_V73},
                                   {"hvxv79", FEATURE_HVX_V79},
                                   {"hvxv81", FEATURE_HVX_V81},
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

#define PACKED(opcode, lanes, bits, name) {OP_##opcode, (lanes) << TYPE_LANE_SHIFT | (bits), "llvm.hexagon." name}
#define WIDER(opcode, halves, words) PACKED(opcode, 4, 16, halves), PACKED(opcode, 2, 32, words)
#define EVERY(opcode, bytes, halves, words) PACKED(opcode, 8, 8, bytes), WIDER(opcode, halves, words)
static const PackedOperation packed_operations[] = {
    EVERY(ADD, "A2.vaddub", "A2.vaddh", "A2.vaddw"), PACKED(ADD, 2, 16, "A2.svaddh"),
    EVERY(SUB, "A2.vsubub", "A2.vsubh", "A2.vsubw"), PACKED(SUB, 2, 16, "A2.svsubh"),
    EVERY(SMIN, "A2.vminb", "A2.vminh", "A2.vminw"), EVERY(UMIN, "A2.vminub", "A2.vminuh", "A2.vminuw"),
    EVERY(SMAX, "A2.vmaxb", "A2.vmaxh", "A2.vmaxw"), EVERY(UMAX, "A2.vmaxub", "A2.vmaxuh", "A2.vmaxuw"),
    EVERY(EQ, "A2.vcmpbeq", "A2.vcmpheq", "A2.vcmpweq"), EVERY(SGT, "A4.vcmpbgt", "A2.vcmphgt", "A2.vcmpwgt"),
    EVERY(UGT, "A2.vcmpbgtu", "A2.vcmphgtu", "A2.vcmpwgtu"), PACKED(SELECT, 0, 0, "C2.vmux"),
    WIDER(SADD_SAT, "A2.vaddhs", "A2.vaddws"), WIDER(SSUB_SAT, "A2.vsubhs", "A2.vsubws"), WIDER(ABS, "A2.vabsh", "A2.vabsw"),
    WIDER(SHL, "S2.asl.i.vh", "S2.asl.i.vw"), WIDER(LSHR, "S2.lsr.i.vh", "S2.lsr.i.vw"), WIDER(ASHR, "S2.asr.i.vh", "S2.asr.i.vw"),
    WIDER(ZEXT, "S2.vzxtbh", "S2.vzxthw"), WIDER(SEXT, "S2.vsxtbh", "S2.vsxthw"), PACKED(TRUNC, 4, 8, "S2.vtrunehb"),
    {.intrinsic = NULL},
};
// clang-format on

/* MC has already given plain `hvx` the version of the CPU. As in llc, the shorter length wins. */
static void configure_vectors(Machine *machine) {
    uint32_t features = machine->features;
    if (features & FEATURE_HVX_SHORT) machine->target = hexagon_short_target();
    if (features & (FEATURE_HVX_LONG | FEATURE_HVX_SHORT) && features & FEATURE_HVX_V60)
        machine->vectors = machine->target->vector_unit;
    else machine->features &= ~FEATURES_OF_HVX_VERSIONS;
}

/* MC grants qfloat to every HVX from v68, so only the list shows whether it was asked for. */
static void configure_floats(Machine *machine, const MachineRequest *request) {
    if (!(machine->features & FEATURE_HVX_V68)) return;
    bool asks_ieee = machine->features & FEATURE_HVX_IEEE, has_ieee = !(machine->features & FEATURE_HVX_V79);
    if (asks_ieee && has_ieee) machine->features |= FEATURE_IEEE_UNIT;
    machine->rough_features = machine->features & FEATURE_HVX_QFLOAT;
    machine->is_always_rough = strstr(request->features, ",+hvx-qfloat") || (asks_ieee && !has_ieee);
    machine->float_advice = has_ieee
                                ? "-mhvx-ieee-fp; or, if its floats may round otherwise, -mhvx-qfloat or -ffast-math"
                                : "-mhvx-qfloat or -ffast-math, if its floats may round otherwise";
}

static const char *configure(Machine *machine, const MachineRequest *request) {
    if (machine->features & FEATURE_RESERVED_R19) machine->reserved = R0 + 19, machine->reserved_with = D0 + 9;
    if (machine->features & FEATURE_TINY_CORE && machine->features & FEATURE_HVX_V60)
        return "the tiny cores have no HVX";
    machine->frame_pointer = R30;
    machine->has_long_calls = machine->features & FEATURE_LONG_CALLS;
    machine->variadics = strstr(request->triple, "musl") ? VARIADICS_TWO_AREAS : VARIADICS_ON_STACK;
    configure_vectors(machine);
    configure_floats(machine, request);
    machine->loop_levels = 2;
    return NULL;
}

static bool can_post_increment(Type type, uint32_t bytes, int64_t step) {
    if (type_lanes(type))
        return bytes == type_bytes(type) && step % bytes == 0 && step / bytes >= -4 && step / bytes <= 3;
    return step % bytes == 0 && step / bytes >= -8 && step / bytes <= 7;
}

static Opcode based_form(Opcode op) {
    static const Opcode forms[HEXAGON_OPCODE_END] = {[PS_loadrubabs] = L2_loadrub_io, [PS_loadrbabs] = L2_loadrb_io,
                                                     [PS_loadruhabs] = L2_loadruh_io, [PS_loadrhabs] = L2_loadrh_io,
                                                     [PS_loadriabs] = L2_loadri_io,   [PS_loadrdabs] = L2_loadrd_io,
                                                     [PS_storerbabs] = S2_storerb_io, [PS_storerhabs] = S2_storerh_io,
                                                     [PS_storeriabs] = S2_storeri_io, [PS_storerdabs] = S2_storerd_io};
    return forms[op];
}

extern const McBackend mc_hexagon_backend; /* mc_bridge.cpp */

const Target hexagon_target = {
    .name = "hexagon",
    .architectures = (const char *const[]){"hexagon", NULL},
    .default_triple = "hexagon-unknown-elf",
    .data_layout = "e-m:e-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-v32:32:32-"
                   "v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048",
    .backend = &mc_hexagon_backend,
    .features = features,
    .configure = configure,
    .cores = hexagon_cores,
    .opcodes = hexagon_opcodes,

    .registers = hexagon_registers,
    .register_count = HEXAGON_REGISTER_COUNT,
    .unit_count = 78,
    .classes = hexagon_classes,
    .class_count = HEXAGON_CLASS_COUNT,
    .predicate_class = CLASS_PREDICATE,
    .word_class = CLASS_WORD,
    .double_word_class = CLASS_PAIR,
    .stack_pointer = R29,
    .frame_base = R0 + 27,

    .stack_align = 8,
    .favours = {.short_units = SHORT_UNITS},

    .vector_unit = &hexagon_vector_unit,
    .assembly = &hexagon_assembly,
    .packing = &hexagon_packing,
    .calls = {.convention = &hexagon_convention,
              .vector_passing = hexagon_vector_passing,
              .routines = routines,
              .aligned_copy = "__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes"},
    .frames = {.unwinder = &dwarf_unwinder, .step = hexagon_step_frame, .build = hexagon_build_frame},
    .selection = {.supports = hexagon_supports,
                  .value = hexagon_select_value,
                  .condition = hexagon_select_condition,
                  .intrinsics = &hexagon_intrinsics,
                  .intrinsic_key = hexagon_intrinsic_key,
                  .packed_operations = packed_operations},
    .addressing = {.add_immediate = A2_addi,
                   .build_reference = hexagon_build_reference,
                   .least_offset = -1024,
                   .greatest_offset = 1023,
                   .scales_offsets = true,
                   .can_post_increment = can_post_increment,
                   .load_address = A2_tfrsi,
                   .based_form = based_form,
                   .base_reach = INT16_MAX},
    .loops = {.counters = (const uint8_t[]){LC0, LC1},
              .immediate_limit = 1023,
              .filled_predicate = P0 + 3,
              .most_filled_stages = 4},
    .issue = {.has_packets = true,
              .packet_bytes = hexagon_packet_bytes,
              .usage = hexagon_usage,
              .latency = hexagon_latency},
    .output = {.call_bytes = 4,
               .return_bytes = 4,
               .code_align = 4,
               .has_small_data = true,
               .thread_offset_specifier = "DTPREL",
               .encode = hexagon_encode},
    .behaviour = {.meanings = hexagon_meanings,
                  .holds = hexagon_holds,
                  .decode = hexagon_decode,
                  .temporary = INSN_TEMPORARY},

    .passes = &hexagon_passes,
    .check = hexagon_check,
};
