/* driver/machines.h: picks the target, and the machine of each function, as llc does.
 *
 * The command line's triple replaces the module's. A function's "target-cpu" replaces -mcpu, and
 * -mattr comes after its "target-features", for which -default-mattr stands in if it has none. */
#ifndef LINDY_DRIVER_MACHINES_H
#define LINDY_DRIVER_MACHINES_H

#include "driver/options.h"
#include "machine/target.h"

typedef struct {
    const char *key;
    Machine *machine;
} KnownMachine;

typedef struct {
    Arena *arena;
    const Options *options;
    const Target *target;
    const char *triple;
    bool has_static_base;
    VECTOR(KnownMachine) known;
} Machines;

/* The target that the options and the module's triple name, or NULL. It never fails. */
const Target *machines_find_target(const Options *options, const char *module_triple);

/* Settles the target and the triple, or fails. */
void machines_choose_target(Machines *machines, const char *module_triple);

/* `cpu` and `features` are a function's own, or NULL. Fails if there is no such machine. */
const Machine *machines_get(Machines *machines, const char *cpu, const char *features, bool soft_float);

/* Lists the CPUs and features of the target that the options name, or of every target. */
void machines_print(FILE *out, Arena *arena, const Options *options);

void machines_free(Machines *machines);

#endif
