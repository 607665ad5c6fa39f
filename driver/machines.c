#include "driver/machines.h"

#include "emit/mc/mc.h"
#include "emit/unwind.h"
#include "import/inputs.h"
#include "targets/targets.h"

const Target *machines_find_target(const Options *options, const char *module_triple) {
    return target_find(options->architecture ? options->architecture
                       : options->triple     ? options->triple
                                             : module_triple);
}

/* A bare architecture, or one without its version, is filled in from the target's usual triple. */
static const char *complete_triple(const Machines *machines, const char *triple) {
    const char *usual = machines->target->default_triple, *rest = strchr(triple, '-');
    const char *architecture = strcspn(triple, "-") > strlen(machines->target->name) ? triple : usual;
    return arena_format(machines->arena, "%.*s%s", (int)strcspn(architecture, "-"), architecture,
                        rest ? rest : strchr(usual, '-'));
}

void machines_choose_target(Machines *machines, const char *module_triple) {
    const Options *options = machines->options;
    const char *triple = options->triple ? options->triple : module_triple,
               *asked = options->architecture ? options->architecture : triple;
    machines->target = machines_find_target(options, module_triple);
    if (!*asked) fail(machines->arena->diagnostics, "the module names no target; give -mtriple or -march");
    if (!machines->target)
        fail(machines->arena->diagnostics, "unsupported target '%s'; --version lists the targets", asked);
    /* A triple of another target says nothing of this one. */
    machines->triple =
        target_find(triple) == machines->target ? complete_triple(machines, triple) : machines->target->default_triple;
}

static bool asks_hard_float(const Machines *machines) {
    const char *abi = machines->options->float_abi;
    return abi && strcmp(abi, "default") != 0 ? !strcmp(abi, "hard") : strstr(machines->triple, "eabihf") != NULL;
}

/* MC only warns of a feature that it does not know. In a module that is the compiler's business, so
 * those are dropped; on the command line it is a mistake. */
static const char *known_features(const Machines *machines, const McSubtarget *generic, const char *list,
                                  bool is_strict) {
    Text kept = {0};
    for (const char *at = list; at && *at; at += *at == ',') {
        size_t length = strcspn(at, ","), sign = *at == '+' || *at == '-';
        if (mc_subtarget_knows(generic, at + sign, length - sign))
            text_append(machines->arena, &kept,
                        arena_format(machines->arena, ",%s%.*s", sign ? "" : "+", (int)length, at));
        else if (is_strict && length)
            fail(machines->arena->diagnostics, "unknown feature '%.*s' for %s", (int)length, at,
                 machines->target->name);
        at += length;
    }
    PUSH(machines->arena, kept, '\0');
    return kept.items;
}

static const char *configure(Arena *arena, Machine *machine, const MachineRequest *request) {
    EACH_REFUSAL (refusal, INPUT_FEATURE)
        if (mc_subtarget_has(machine->subtarget, refusal->name))
            return arena_format(arena, "unsupported feature '%s'", refusal->name);
    for (const Feature *feature = machine->target->features; feature->name; feature++)
        if (mc_subtarget_has(machine->subtarget, feature->name)) machine->features |= feature->bit;
    return machine->target->configure(machine, request);
}

static Machine *add_machine(Machines *machines, const char *key, const char *cpu, const char *features) {
    Machine *machine = NEW(machines->arena, Machine);
    PUSH(machines->arena, machines->known, (KnownMachine){key, machine});
    *machine = (Machine){.target = machines->target,
                         .cpu = arena_format(machines->arena, "%s", cpu),
                         .subtarget = mc_subtarget_create(machines->target->backend, machines->triple, cpu, features),
                         .core = target_core(machines->target, cpu),
                         .unwinder = machines->options->object.exception_model == EXCEPTIONS_DWARF
                                         ? &dwarf_unwinder
                                         : machines->target->frames.unwinder};
    if (machine->subtarget) return machine;
    if (*cpu) fail(machines->arena->diagnostics, "unknown CPU '%s' for %s", cpu, machines->target->name);
    fail(machines->arena->diagnostics, "unsupported target '%s'", machines->triple);
}

const Machine *machines_get(Machines *machines, const char *cpu, const char *features, bool soft_float) {
    if (!cpu || !*cpu) cpu = machines->options->cpu ? machines->options->cpu : "";
    if (!features) features = machines->options->default_features;
    const char *key = arena_format(machines->arena, "%s %s %d", cpu, features ? features : "", soft_float);
    EACH (known, machines->known)
        if (!strcmp(known.key, key)) return known.machine;
    if (!machines->known.count) add_machine(machines, "", "", "");
    const McSubtarget *generic = machines->known.items[0].machine->subtarget;
    const char *own = known_features(machines, generic, features, false);
    const char *all = arena_format(machines->arena, "%s%s", own,
                                   known_features(machines, generic, machines->options->features, true));
    Machine *machine = add_machine(machines, key, cpu, all + !!*all);
    const char *refusal = configure(
        machines->arena, machine,
        &(MachineRequest){machines->triple, all, asks_hard_float(machines), soft_float, machines->has_static_base});
    if (refusal) fail(machines->arena->diagnostics, "%s", refusal);
    return machine;
}

/* The triple has no version, which would lend an older CPU its features. */
static bool supports_cpu(Arena *arena, const Target *target, const char *cpu) {
    McSubtarget *subtarget = mc_subtarget_create(
        target->backend, arena_format(arena, "%s%s", target->name, strchr(target->default_triple, '-')), cpu, "");
    bool supports = subtarget && !configure(arena, &(Machine){.target = target, .subtarget = subtarget},
                                            &(MachineRequest){.triple = target->default_triple, .features = ""});
    mc_subtarget_destroy(subtarget);
    return supports;
}

static void print_target(FILE *out, Arena *arena, const Target *target) {
    McSubtarget *generic = mc_subtarget_create(target->backend, target->default_triple, "", "");
    fprintf(out, "CPUs for %s:\n", target->name);
    const char *cpu;
    for (size_t at = 0; (cpu = mc_cpu_name(generic, at)); at++)
        if (supports_cpu(arena, target, cpu)) fprintf(out, "  %s\n", cpu);
    fprintf(out, "Features for %s that Lindy acts on:\n", target->name);
    for (const Feature *feature = target->features; feature->name; feature++)
        fprintf(out, "  %-18s %s\n", feature->name, mc_feature_description(generic, feature->name));
    EACH_REFUSAL (refusal, INPUT_FEATURE)
        if (mc_subtarget_knows(generic, refusal->name, strlen(refusal->name)))
            fprintf(out, "  %-18s Refused: %s\n", refusal->name, mc_feature_description(generic, refusal->name));
    mc_subtarget_destroy(generic);
}

void machines_print(FILE *out, Arena *arena, const Options *options) {
    Machines machines = {.arena = arena, .options = options};
    if (options->triple || options->architecture) machines_choose_target(&machines, "");
    for (const Target *const *target = all_targets; *target; target++)
        if (!machines.target || machines.target == *target) print_target(out, arena, *target);
}

void machines_free(Machines *machines) {
    EACH (known, machines->known) mc_subtarget_destroy((McSubtarget *)known.machine->subtarget);
}
