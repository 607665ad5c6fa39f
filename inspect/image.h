/* inspect/image.h: a linked program: its functions, its bytes and its instructions. Any compiler may have made it. */
#ifndef LINDY_INSPECT_IMAGE_H
#define LINDY_INSPECT_IMAGE_H

#include "inspect/instruction.h"
#include "support/map.h"

/* Of several symbols at one address, the strongest names it. */
typedef struct {
    const char *name, *unit;
    uint32_t start, end;
} ImageFunction;

typedef struct {
    uint32_t start, end;
} Span;

typedef struct {
    Arena *arena;
    const char *path;
    ElfProgram elf;
    const InstructionSet *set;
    VECTOR(ImageFunction) functions; /* by address; none overlaps the next */
    VECTOR(Span) data;               /* the same, of the tables and literals among the code */
    Map instructions;
} Image;

/* Fails if the file is damaged, stripped or for another machine. */
Image image_open(Arena *arena, const char *path);

/* Each gives NULL if there is none. */
const ImageFunction *image_function_at(const Image *image, uint32_t address);
const Span *image_data_at(const Image *image, uint32_t address);
const Instruction *image_instruction(Image *image, uint32_t address);
bool image_read_word(const Image *image, uint32_t address, uint32_t *word);

/* The function's first instruction at or after the address. */
const Instruction *image_next_instruction(Image *image, const ImageFunction *function, uint32_t address);
#define EACH_INSTRUCTION(name, image, function)                                                                        \
    for (const Instruction *name = image_next_instruction(image, function, (function)->start); name;                   \
         name = image_next_instruction(image, function, name->address + name->size))

/* The traits of all its instructions. */
uint32_t image_traits(Image *image);

/* The indices of the functions that have this name, mangled or not. A name with no parameters stands for all overloads. */
IndexVector image_find_functions(const Image *image, const char *name);

/* For people: a demangled name; and a function with the line or offset of an address in it. Neither is escaped. */
const char *image_title(const Image *image, const ImageFunction *function);
const char *image_place(const Image *image, uint32_t address);

#endif
