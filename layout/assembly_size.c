/* A bound on the size of inline assembly, for the branches that cross it. */
#include "emit/passes.h"

/* An instruction with its extender; and more than any conditional branch reaches. */
enum { BYTES_PER_INSTRUCTION = 8, UNKNOWN_BYTES = 1 << 21, MOST_NESTED_REPEATS = 8 };

typedef enum {
    PER_ITEM,
    PER_CHARACTER,
    BY_NUMBER,
    BY_POWER,
    REPEAT,
    END_REPEAT,
    LEAVE_SECTION,
    RETURN_TO_SECTION
} Measure;

// clang-format off
static const struct {
    const char *names; /* each with a space after it */
    Measure measure;
    uint32_t bytes;
} directives[] = {
    {".byte ", PER_ITEM, 1}, {".short .hword .half .2byte .inst.n ", PER_ITEM, 2},
    {".word .long .int .4byte .float .inst .inst.w ", PER_ITEM, 4}, {".quad .8byte .double ", PER_ITEM, 8},
    {".ascii .asciz .string ", PER_CHARACTER, 1}, {".space .skip .zero .balign ", BY_NUMBER, 1}, {".fill ", BY_NUMBER, 8},
    {".p2align .align ", BY_POWER, 1}, {".falign ", PER_ITEM, 16}, {".rept .rep ", REPEAT, 0}, {".endr ", END_REPEAT, 0},
    {".pushsection .section ", LEAVE_SECTION, 0}, {".popsection .previous ", RETURN_TO_SECTION, 0},
    {".syntax .thumb .thumb_func .code .arch .arch_extension .cpu .fpu .eabi_attribute .globl .global .weak .hidden "
     ".type .size .set .equ .req .unreq .if .ifdef .ifndef .ifc .ifnc .ifeq .ifne .else .elseif .endif .error ", PER_ITEM, 0},
};
// clang-format on

typedef struct {
    uint64_t bytes, times[MOST_NESTED_REPEATS + 1];
    unsigned depth, sections_away;
    bool has_macros; /* so any word may stand for any amount */
} Tally;

static bool is_listed(const char *names, const char *word, size_t length) {
    for (const char *name = names; *name; name += strcspn(name, " ") + 1)
        if (!strncmp(name, word, length) && name[length] == ' ') return true;
    return false;
}

static uint64_t plain_number(const char *text, const char *end) {
    char *after;
    uint64_t number = strtoull(text, &after, 0);
    bool has_digits = after != text;
    after += strspn(after, " \t");
    return has_digits && (after >= end || *after == ',') && number < INT32_MAX ? number : UNKNOWN_BYTES;
}

static uint64_t item_count(const char *text, const char *end) {
    uint64_t count = 1;
    while (text < end) count += *text++ == ',';
    return count;
}

static uint64_t directive_bytes(Tally *tally, const char *word, size_t length, const char *end) {
    size_t row = 0;
    while (row < COUNT_OF(directives) && !is_listed(directives[row].names, word, length)) row++;
    if (row == COUNT_OF(directives)) return strncmp(word, ".cfi_", strlen(".cfi_")) ? UNKNOWN_BYTES : 0;
    uint64_t number = plain_number(word + length, end);
    switch (directives[row].measure) {
    case PER_ITEM: return directives[row].bytes * item_count(word, end);
    case PER_CHARACTER: return strlen(word);
    case BY_NUMBER: return directives[row].bytes * number;
    case BY_POWER: return UINT64_C(1) << MIN(number, 21);
    case REPEAT:
        if (tally->depth == MOST_NESTED_REPEATS) return UNKNOWN_BYTES;
        tally->depth++;
        tally->times[tally->depth] = MIN(tally->times[tally->depth - 1] * number, UNKNOWN_BYTES);
        break;
    case END_REPEAT: tally->depth -= tally->depth > 0; break;
    case LEAVE_SECTION: tally->sections_away++; break;
    case RETURN_TO_SECTION: tally->sections_away -= tally->sections_away > 0; break;
    }
    return 0;
}

/* What lies in other sections is counted too, unless its size is unknown. */
uint32_t assembly_size_bound(const Function *function, const Insn *insn) {
    Tally tally = {.bytes = BYTES_PER_INSTRUCTION, .times = {1}, .has_macros = function->module->has_assembly_macros};
    for (const char *statement = assembly_text(function, insn), *end; *statement; statement = end + !!*end) {
        statement += strspn(statement, " \t{}");
        size_t word = strcspn(statement, " \t\n;:");
        end = statement + (statement[word] == ':' ? word : strcspn(statement, "\n;"));
        if (end == statement || statement[word] == ':') continue;
        uint64_t bytes = *statement == '.'  ? directive_bytes(&tally, statement, word, end)
                         : tally.has_macros ? UNKNOWN_BYTES
                                            : BYTES_PER_INSTRUCTION;
        if (!tally.sections_away || bytes != UNKNOWN_BYTES)
            tally.bytes += bytes == UNKNOWN_BYTES && tally.bytes >= bytes ? 0 : bytes * tally.times[tally.depth];
    }
    return MIN(tally.bytes + (tally.sections_away ? UNKNOWN_BYTES : 0), INT32_MAX);
}
