#include "inspect/vectors.h"

enum {
    MOST_VECTORS = 512,
    TABLE_ALIGNMENT = 32,
    HARD_FAULT = 3,
    FIRST_RESERVED = 7,
    LAST_RESERVED = 10,
    FIRST_INTERRUPT = 16
};

static bool read_handler(const Image *image, uint32_t table, uint32_t number, uint32_t *handler) {
    uint32_t word;
    if (!image_read_word(image, table + 4 * number, &word) || !(word & 1)) return false;
    const ImageFunction *function = image_function_at(image, *handler = word & ~1u);
    return function && function->start == *handler;
}

/* The initial stack pointer is even, so a plain array of functions is not taken for one. */
static bool is_vector_table(const Image *image, uint32_t address, bool may_be_short) {
    uint32_t stack, handler;
    return address % TABLE_ALIGNMENT == 0 && image_read_word(image, address, &stack) && stack && stack % 4 == 0 &&
           read_handler(image, address, RESET_VECTOR, &handler) &&
           (may_be_short || read_handler(image, address, HARD_FAULT, &handler));
}

/* The lowest that starts a section, or else an object. Its end is its symbol's, if that has a size. */
static Span find_vector_table(const Image *image) {
    const ElfProgram *elf = &image->elf;
    Span table = {UINT32_MAX, 0};
    for (const ElfSection *section = elf->sections; section < elf->sections + elf->section_count; section++)
        if (section->address < table.start && is_vector_table(image, section->address, true))
            table.start = section->address;
    for (const ElfSymbol *symbol = elf->symbols; symbol < elf->symbols + elf->symbol_count; symbol++) {
        if (table.start == UINT32_MAX && symbol->is_object && is_vector_table(image, symbol->address, false))
            table.start = symbol->address;
        if (symbol->address == table.start && symbol->size) table.end = table.start + symbol->size;
    }
    return table;
}

/* A board's interrupts may follow the C library's 16 vectors, so such a table goes on past its symbol for as long as it has handlers.
 * Reserved entries may hold anything. */
Vectors find_vectors(const Image *image) {
    Vectors vectors = {0};
    Span table = image->elf.is_hexagon ? (Span){UINT32_MAX, 0} : find_vector_table(image);
    for (uint32_t number = RESET_VECTOR, word, handler; table.start != UINT32_MAX && number < MOST_VECTORS; number++) {
        bool is_past = table.start + 4 * number >= table.end,
             is_reserved = number >= FIRST_RESERVED && number <= LAST_RESERVED;
        if (!image_read_word(image, table.start + 4 * number, &word) ||
            (is_past && table.end && number < FIRST_INTERRUPT))
            break;
        if (read_handler(image, table.start, number, &handler))
            PUSH(image->arena, vectors, (ExceptionVector){number, handler});
        else if (is_past && word && !is_reserved) break;
    }
    return vectors;
}
