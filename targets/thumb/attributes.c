/* EABI build attributes, by which a linker tells whether two objects may be mixed. */
#include "targets/thumb/mc_bridge.h"
#include "targets/thumb/thumb.h"

enum {
    TAG_R9_USE = 14,
    TAG_WRITABLE_DATA = 15,
    TAG_READ_ONLY_DATA = 16,
    TAG_GOT_USE = 17,
    TAG_WIDE_CHARACTER = 18,
    TAG_DENORMALS = 20,
    TAG_NUMBER_MODEL = 23,
    TAG_ALIGN_NEEDED = 24,
    TAG_ALIGN_PRESERVED = 25,
    TAG_ENUM_SIZE = 26,
    TAG_VFP_ARGUMENTS = 28,
    TAG_HALF_FORMAT = 38,
    TAG_AUTHENTICATION = 50,
    TAG_BRANCH_TARGETS = 52,
    TAG_MARKS_TARGETS = 74,
    TAG_SIGNS_RETURNS = 76,
};
enum {
    R9_STATIC_BASE = 1,
    R9_UNUSED = 3,
    FROM_STATIC_BASE = 2,
    ALL_OF_IEEE = 3,
    SMALLEST_ENUMS = 1,
    WORD_ENUMS = 2,
    DIRECT = 1,
    THROUGH_GOT = 2
};

void thumb_write_attributes(McEmitter *emitter, const Machine *machine, const Module *module) {
    static const unsigned denormals[] = {
        [DENORMALS_POSITIVE_ZERO] = 0, [DENORMALS_KEPT] = 1, [DENORMALS_KEEP_SIGN] = 2};
    const struct {
        unsigned tag, value;
    } attributes[] = {
        {TAG_R9_USE, module->moves_data  ? R9_STATIC_BASE
                     : machine->reserved ? R9_UNUSED
                                         : 0},
        {TAG_WRITABLE_DATA, module->moves_data ? FROM_STATIC_BASE : module->is_position_independent},
        {TAG_READ_ONLY_DATA, has_relative_tables(module)},
        {TAG_GOT_USE, module->is_position_independent ? THROUGH_GOT : DIRECT},
        {TAG_WIDE_CHARACTER, module->wide_character_size},
        {TAG_DENORMALS, denormals[module->denormals]},
        {TAG_NUMBER_MODEL, ALL_OF_IEEE},
        {TAG_ALIGN_NEEDED, true},
        {TAG_ALIGN_PRESERVED, true},
        {TAG_ENUM_SIZE, module->least_enum_size > 1 ? WORD_ENUMS : module->least_enum_size * SMALLEST_ENUMS},
        {TAG_VFP_ARGUMENTS, machine->passes_floats_in_registers},
        {TAG_HALF_FORMAT, true},
        /* These two say that the instructions are used where a CPU may take them for hints. MC says if it must have them. */
        {TAG_AUTHENTICATION, module->signs_returns && !(machine->features & FEATURE_AUTHENTICATION)},
        {TAG_BRANCH_TARGETS, module->marks_targets && !(machine->features & FEATURE_AUTHENTICATION)},
        {TAG_MARKS_TARGETS, module->marks_targets},
        {TAG_SIGNS_RETURNS, module->signs_returns},
    };
    mc_arm_cpu_attributes(emitter);
    /* An attribute that is left out counts as 0. */
    for (size_t at = 0; at < COUNT_OF(attributes); at++)
        if (attributes[at].value) mc_arm_attribute(emitter, attributes[at].tag, attributes[at].value);
}
