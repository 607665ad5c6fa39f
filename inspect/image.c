#include "inspect/image.h"

#include "driver/cc/words.h"
#include "driver/files.h"
#include "report/writer.h"
#include "support/sort.h"

static const ElfSection *section_at(const Image *image, uint32_t address) {
    for (const ElfSection *section = image->elf.sections; section < image->elf.sections + image->elf.section_count;
         section++)
        if (address - section->address < section->size) return section;
    return NULL;
}

static bool is_mapping(const ElfSymbol *symbol) {
    return symbol->name[0] == '$' && symbol->name[1] && strchr(".", symbol->name[2]);
}

static uint64_t strongest_first(const void *item) {
    const ElfSymbol *symbol = item;
    return key_of_pair(symbol->address,
                       8 * !symbol->is_function + 4 * !symbol->size + 2 * symbol->is_weak + symbol->is_local);
}

/* Assembly may give a function no type, and no size. */
static void add_function(Image *image, const ElfSymbol *symbol, const ElfSection *section, bool *has_size) {
    ImageFunction *last = image->functions.count ? &LAST(image->functions) : NULL;
    if (last && (last->start == symbol->address || (!symbol->is_function && *has_size && symbol->address < last->end)))
        return;
    if (last) last->end = MIN(last->end, symbol->address);
    uint32_t room = section->address + section->size - symbol->address;
    *has_size = symbol->size;
    PUSH(image->arena, image->functions,
         (ImageFunction){symbol->name, symbol->unit, symbol->address,
                         symbol->address + (symbol->size ? MIN(symbol->size, room) : room)});
}

static void add_mapping(Image *image, const ElfSymbol *symbol, const ElfSection *section) {
    if (image->data.count) LAST(image->data).end = MIN(LAST(image->data).end, symbol->address);
    if (symbol->name[1] == 'd')
        PUSH(image->arena, image->data, (Span){symbol->address, section->address + section->size});
}

static void read_symbols(Image *image) {
    VECTOR(ElfSymbol) symbols = {0};
    bool has_size = false;
    for (uint32_t at = 0; at < image->elf.symbol_count; at++) PUSH(image->arena, symbols, image->elf.symbols[at]);
    SORT_BY_KEY(image->arena, symbols, strongest_first);
    EACH_POINTER (symbol, symbols) {
        const ElfSection *section = section_at(image, symbol->address);
        if (!section || (!section->is_code && !symbol->is_function)) continue;
        if (is_mapping(symbol)) add_mapping(image, symbol, section);
        else if (symbol->is_function ||
                 (!symbol->is_object && !symbol->is_local && !image_data_at(image, symbol->address)))
            add_function(image, symbol, section, &has_size);
        else if (symbol->is_object && !has_size && image->functions.count &&
                 LAST(image->functions).start < symbol->address)
            LAST(image->functions).end = MIN(LAST(image->functions).end, symbol->address);
    }
}

Image image_open(Arena *arena, const char *path) {
    Image image = {.arena = arena, .path = path};
    Bytes bytes = read_file(arena, path);
    const char *fault = llvm_open_program(bytes.bytes, bytes.size, &image.elf);
    if (!fault && image.elf.profile && image.elf.profile != 'M') fault = "it is for an Arm core that is no Cortex-M";
    if (!fault) read_symbols(&image);
    if (!fault && !image.functions.count)
        fault = "it has no symbols of functions; use the file from before it was stripped";
    if (fault) fail(arena->diagnostics, "cannot use '%s': %s", path, escape_for_terminal(arena, fault));
    image.set = image.elf.is_hexagon ? &hexagon_set : &thumb_set;
    return image;
}

static int compare_with_span(uint32_t address, uint32_t start, uint32_t end) {
    return address < start ? -1 : address >= end;
}

static int find_function(const void *address, const void *item) {
    const ImageFunction *function = item;
    return compare_with_span(*(const uint32_t *)address, function->start, function->end);
}

static int find_span(const void *address, const void *item) {
    const Span *span = item;
    return compare_with_span(*(const uint32_t *)address, span->start, span->end);
}

const ImageFunction *image_function_at(const Image *image, uint32_t address) {
    return bsearch(&address, image->functions.items, image->functions.count, sizeof(ImageFunction), find_function);
}

const Span *image_data_at(const Image *image, uint32_t address) {
    return image->data.count ? bsearch(&address, image->data.items, image->data.count, sizeof(Span), find_span) : NULL;
}

bool image_read_word(const Image *image, uint32_t address, uint32_t *word) {
    const ElfSection *section = section_at(image, address);
    if (!section || section->size - (address - section->address) < sizeof *word) return false;
    memcpy(word, section->bytes + (address - section->address), sizeof *word);
    return true;
}

/* Decodes on to the next flow, which keeps an IT block whole. */
static void decode_run(Image *image, uint32_t address) {
    Decoded decoded;
    while (!map_get(&image->instructions, address) && !image_data_at(image, address) &&
           llvm_decode(address, &decoded)) {
        Instruction *instruction = NEW(image->arena, Instruction);
        *instruction = (Instruction){.address = address, .size = decoded.size};
        image->set->describe(image->arena, &decoded, instruction);
        *map_at(image->arena, &image->instructions, address) = (uintptr_t)instruction;
        if (instruction->flows.count) return;
        address += decoded.size;
    }
}

const Instruction *image_instruction(Image *image, uint32_t address) {
    decode_run(image, address);
    return (const Instruction *)(uintptr_t)map_get(&image->instructions, address);
}

const Instruction *image_next_instruction(Image *image, const ImageFunction *function, uint32_t address) {
    while (address >= function->start && address < function->end) {
        const Span *data = image_data_at(image, address);
        const Instruction *instruction = data ? NULL : image_instruction(image, address);
        if (instruction) return instruction;
        address = data ? data->end : address + (image->elf.is_hexagon ? 4 : 2);
    }
    return NULL;
}

uint32_t image_traits(Image *image) {
    uint32_t traits = 0;
    EACH_POINTER (function, image->functions)
        EACH_INSTRUCTION (instruction, image, function) traits |= instruction->traits;
    return traits;
}

static bool has_name(const ElfSymbol *symbol, const char *name) {
    if (!strcmp(symbol->name, name)) return true;
    const char *title = symbol->name[0] == '_' ? llvm_demangle(symbol->name) : "";
    return *title && !strncmp(title, name, strlen(name)) && strchr("(", title[strlen(name)]);
}

IndexVector image_find_functions(const Image *image, const char *name) {
    IndexVector found = {0};
    for (const ElfSymbol *symbol = image->elf.symbols; symbol < image->elf.symbols + image->elf.symbol_count;
         symbol++) {
        const ImageFunction *function = image_function_at(image, symbol->address);
        if (function && function->start == symbol->address && has_name(symbol, name))
            PUSH(image->arena, found, function - image->functions.items);
    }
    return found;
}

const char *image_title(const Image *image, const ImageFunction *function) {
    return arena_format(image->arena, "%s", llvm_demangle(function->name));
}

const char *image_place(const Image *image, uint32_t address) {
    const ImageFunction *function = image_function_at(image, address);
    if (!function) return arena_format(image->arena, "0x%x", address);
    uint32_t line;
    const char *title = image_title(image, function), *file = llvm_line_at(address, &line);
    if (file) return arena_format(image->arena, "%s (%s:%u)", title, file_name_of(file), line);
    return address == function->start ? title : arena_format(image->arena, "%s+0x%x", title, address - function->start);
}
