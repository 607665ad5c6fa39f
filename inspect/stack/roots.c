#include "inspect/stack/roots.h"
#include "inspect/vectors.h"

/* The core may pad a frame to align it. When secure code is left for a handler that is not, it saves the other registers too. */
enum { BASIC_FRAME = 32, PADDING = 4, FLOATING_FRAME = 72, SECURE_FRAME = 40, SECURE_FLOATING_FRAME = 64 };

static Root *add_root(Image *image, Roots *roots, uint32_t address) {
    EACH (entry, roots->entries)
        if (entry == address) return &roots->roots.items[entry_at];
    PUSH(image->arena, roots->roots, (Root){.routine = roots->entries.count});
    PUSH(image->arena, roots->entries, address);
    return &LAST(roots->roots);
}

static void add_handlers(Image *image, Roots *roots, Vectors vectors) {
    EACH (vector, vectors) {
        Root *root = add_root(image, roots, vector.handler);
        if (vector.number != RESET_VECTOR) PUSH(image->arena, root->vectors, vector.number);
    }
}

static uint32_t exception_frame(uint32_t traits) {
    bool floats = traits & USES_UNIT, is_secure = traits & LEAVES_SECURITY;
    return BASIC_FRAME + PADDING + floats * FLOATING_FRAME +
           is_secure * (SECURE_FRAME + floats * SECURE_FLOATING_FRAME);
}

Roots find_roots(Image *image, Words names) {
    Roots roots = {.are_named = names.count};
    Vectors vectors = find_vectors(image);
    uint32_t traits = image->elf.is_hexagon ? 0 : image_traits(image);
    roots.has_vector_table = vectors.count, roots.switches_tasks = traits & SETS_TASK_STACK;
    roots.exception_frame = image->elf.is_hexagon ? 0 : exception_frame(traits);
    EACH (name, names) {
        IndexVector found = image_find_functions(image, name);
        if (!found.count)
            fail(image->arena->diagnostics, "'%s' has no function '%s'; it may have been inlined", image->path, name);
        EACH (index, found) add_root(image, &roots, image->functions.items[index].start);
    }
    if (names.count) return roots;
    if (roots.has_vector_table) add_handlers(image, &roots, vectors);
    else if (image_function_at(image, image->elf.entry)) add_root(image, &roots, image->elf.entry);
    else
        fail(image->arena->diagnostics, "'%s' has no vector table and no entry point; name a function with --root",
             image->path);
    return roots;
}
