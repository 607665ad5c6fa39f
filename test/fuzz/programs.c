/* The targets that read a linked program. The input is its code, or damage to its headers, or annotations for it. */
#include "inspect/stack/bounds.h"
#include "inspect/stack/roots.h"
#include "test/fuzz/fuzz.h"

#include <elf.h>

enum { CODE_BYTES = 256, FUNCTIONS = 4, FUNCTION_BYTES = 32, FIRST_FUNCTION = 64 };
enum { CODE_SECTION = 1, SYMBOL_SECTION, NAME_SECTION, SECTIONS };

typedef struct {
    Elf32_Ehdr header;
    Elf32_Phdr segment;
    Elf32_Shdr sections[SECTIONS];
    Elf32_Sym symbols[FUNCTIONS + 2];
    char names[24];
    uint8_t code[CODE_BYTES];
} SmallProgram;

#define EXTENT(member) .sh_offset = offsetof(SmallProgram, member), .sh_size = sizeof program->member

/* It has the functions a, b, c and d, and before them an object, which may be a vector table. */
static SmallProgram *small_program(Arena *arena, bool is_hexagon, Bytes code) {
    SmallProgram *program = NEW(arena, SmallProgram);
    *program = (SmallProgram){
        .header = {{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                   ET_EXEC,
                   is_hexagon ? EM_QDSP6 : EM_ARM,
                   EV_CURRENT,
                   FIRST_FUNCTION,
                   offsetof(SmallProgram, segment),
                   offsetof(SmallProgram, sections),
                   0,
                   sizeof(Elf32_Ehdr),
                   sizeof(Elf32_Phdr),
                   1,
                   sizeof(Elf32_Shdr),
                   SECTIONS,
                   NAME_SECTION},
        .segment = {PT_LOAD, offsetof(SmallProgram, code), 0, 0, CODE_BYTES, CODE_BYTES, PF_R | PF_X, 4},
        .sections = {[CODE_SECTION] = {.sh_type = SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_EXECINSTR, EXTENT(code)},
                     [SYMBOL_SECTION] = {.sh_type = SHT_SYMTAB,
                                         .sh_link = NAME_SECTION,
                                         .sh_entsize = sizeof(Elf32_Sym),
                                         EXTENT(symbols)},
                     [NAME_SECTION] = {.sh_type = SHT_STRTAB, EXTENT(names)}},
        .symbols[FUNCTIONS + 1] = {2 * FUNCTIONS + 1, 0, FIRST_FUNCTION, ELF32_ST_INFO(STB_GLOBAL, STT_OBJECT), 0,
                                   CODE_SECTION},
        .names = "\0a\0b\0c\0d\0vectors\0$d\0$t"};
    for (unsigned at = 0; at < FUNCTIONS; at++)
        program->symbols[at + 1] = (Elf32_Sym){2 * at + 1,
                                               FIRST_FUNCTION + at * FUNCTION_BYTES + !is_hexagon,
                                               FUNCTION_BYTES,
                                               ELF32_ST_INFO(STB_GLOBAL, STT_FUNC),
                                               0,
                                               CODE_SECTION};
    for (size_t at = 0; at < code.size; at++) program->code[(FIRST_FUNCTION + at) % CODE_BYTES] = code.bytes[at];
    return program;
}

static void analyse(Compilation *compilation, const SmallProgram *program, const Bytes *notes) {
    any_file = (Bytes){(const char *)program, sizeof *program};
    Image image = image_open(&compilation->module_arena, "program.elf");
    Annotations annotations = no_annotations(&image);
    if (notes) any_file = *notes, read_annotations(&image, "notes.txt", &annotations);
    Routines routines = find_routines(&image, &annotations, find_roots(&image, (Words){0}).entries);
    const Bound *bounds = find_bounds(&image, &annotations, routines);
    EACH (routine, routines) {
        EXPECT(compilation, bounds[routine_at].bytes >= routine->frame);
        EXPECT(compilation, bounds[routine_at].is_lower || !routine->doubts.count);
        image_place(&image, routine->address);
        llvm_instruction_text(routine->address);
    }
}

/* a calls b and then through a register, and b calls itself. */
static const char thumb_code[] = "\x10\xb5\x00\xf0\x0d\xf8\x80\x47\x10\xbd\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                                 "\x10\xb5\x08\xb1\xff\xf7\xfc\xff\x10\xbd";

void fuzz_hexagon_code(Compilation *compilation, Bytes input) {
    analyse(compilation, small_program(&compilation->module_arena, true, input), NULL);
}

void fuzz_thumb_code(Compilation *compilation, Bytes input) {
    analyse(compilation, small_program(&compilation->module_arena, false, input), NULL);
}

void fuzz_annotations(Compilation *compilation, Bytes input) {
    analyse(compilation, small_program(&compilation->module_arena, false, (Bytes){thumb_code, sizeof thumb_code}),
            &input);
}

/* Each three bytes give a place in the file, and its new value. */
void fuzz_elf(Compilation *compilation, Bytes input) {
    SmallProgram *program = small_program(&compilation->module_arena, false, (Bytes){thumb_code, sizeof thumb_code});
    for (const uint8_t *at = (const uint8_t *)input.bytes; input.size >= 3; at += 3, input.size -= 3)
        ((uint8_t *)program)[(at[0] | at[1] << 8) % sizeof *program] = at[2];
    analyse(compilation, program, NULL);
}
