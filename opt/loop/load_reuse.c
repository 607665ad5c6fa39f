/* A load in a loop takes its value from a register if an earlier access, of this trip or of one just before, has loaded
 * or stored the same bytes. */
#include "analysis/affine.h"
#include "analysis/alias.h"
#include "analysis/values.h"
#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"
#include "opt/passes.h"

enum { MOST_ACCESSES = 96, MOST_TRIPS_BACK = 3, SHARE_OF_REGISTERS = 4 };

typedef struct {
    Insn *insn;
    Affine form;
    int32_t step;
    bool is_plain; /* its place on every trip is known, and it always runs */
} Access;

typedef struct {
    AffineLoop loop;
    VECTOR(Access) accesses;
    unsigned spare_registers;
} Reuser;

/* The value comes from this access, so many trips before. */
typedef struct {
    const Access *access;
    int64_t trips;
} Origin;

static bool stores(const Access *access) { return insn_is(access->insn, WRITES_MEMORY); }
static int64_t offset_from(const Access *from, const Access *to) {
    return (int32_t)(to->form.constant - from->form.constant);
}

static Access describe(const AffineLoop *loop, Insn *insn) {
    Access access = {.insn = insn};
    if (!is_access_opcode(insn->op)) return access;
    access.form = affine_of(loop, insn->operands[1].reg);
    Affine step = affine_step(loop, access.form);
    access.step = (int32_t)step.constant;
    access.form.is_known &= affine_is_constant(step) && affine_start(loop, access.form).is_known;
    access.is_plain = access.form.is_known && !insn_guard(insn) && !insn->memory->is_volatile;
    return access;
}

/* Whether a store, so many trips before the load, may write any of its bytes. */
static bool may_write(const Access *store, const Access *load, int64_t trips) {
    if (!affine_same_terms(store->form, load->form)) return facts_may_alias(store->insn->memory, load->insn->memory);
    int64_t apart = sign_extend(offset_from(load, store) - trips * load->step, 32);
    return apart < load->insn->memory->size && -apart < store->insn->memory->size;
}

/* Vector registers are too few to carry values from trip to trip, and narrow lanes would have to be extended again. */
static bool suits_vector(const Function *function, const Insn *from, const Insn *to, int64_t trips) {
    bool selects_bytes = from->op == OP_STORE && insn_mask(to) && type_bits(reg_type(function, insn_result(to))) > 8 &&
                         may_split_lanes(function, insn_mask(to)->reg);
    if (selects_bytes) return false;
    return !trips && insns_share_mask(from, to) && (from->op == to->op || (from->op == OP_STORE && to->op == OP_LOAD));
}

static bool gives_value(const Function *function, const Access *source, const Access *load, int64_t trips) {
    const Insn *from = source->insn, *to = load->insn;
    return source->is_plain && affine_same_terms(source->form, load->form) &&
           offset_from(load, source) == trips * load->step && from->memory->size == to->memory->size &&
           reg_type(function, from->operands[0].reg) == reg_type(function, insn_result(to)) &&
           (insn_names_vector(function, to) ? suits_vector(function, from, to, trips)
                                            : stores(source) || from->op == to->op);
}

/* Goes back through the accesses in the order in which they ran. */
static Origin find_origin(const Reuser *reuser, const Access *load) {
    const Access *first = reuser->accesses.items, *end = first + reuser->accesses.count;
    for (int64_t trips = 0; trips <= (load->step ? MOST_TRIPS_BACK : 0); trips++)
        for (const Access *earlier = trips ? end : load; earlier-- > first;) {
            if (gives_value(reuser->loop.function, earlier, load, trips)) return (Origin){earlier, trips};
            if (stores(earlier) && may_write(earlier, load, trips)) return (Origin){0};
        }
    return (Origin){0};
}

static Reg value_of(Function *function, const Access *source, const Insn *load) {
    Reg value = source->insn->operands[0].reg;
    Builder builder = builder_before(function, source->insn->next);
    if (stores(source) && insn_mask(load))
        return build_select(&builder, insn_mask(load)->reg, value, build_constant_like(&builder, value, 0));
    if (!stores(source) || load->op == OP_LOAD) return value;
    return build_extend_within(&builder, load->op == OP_LOAD_S8 || load->op == OP_LOAD_S16 ? EXTEND_SIGN : EXTEND_ZERO,
                               value, 8 * load->memory->size);
}

/* The first trips' values are loaded before the loop. Each lies between two places that its first trip touches, the
 * load's and the origin's, and so on a page that the source reads too. */
static Reg carry(const AffineLoop *loop, const Access *load, Reg value, int64_t trips) {
    Function *function = loop->function;
    MemoryFacts facts = {.size = load->insn->memory->size, .align = load->insn->memory->align};
    while (trips--) {
        Reg address =
            affine_build(loop, affine_add(affine_start(loop, load->form), affine_constant(load->step), trips));
        Builder builder = builder_at_end(function, loop->preheader);
        Insn *phi = phi_create(function, loop->latch, reg_create_like(function, insn_result(load->insn)));
        phi_add(function, phi,
                build_load(&builder, load->insn->op, reg_type(function, insn_result(phi)), address, facts),
                loop->preheader);
        phi_add(function, phi, value, loop->latch);
        value = insn_result(phi);
    }
    return value;
}

/* The loop may end before a trip whose value is loaded ahead, and then promises nothing of that address. */
static bool stays_aligned(const Access *load) { return magnitude(load->step) % load->insn->memory->align == 0; }

/* A core that issues one instruction at a time would trade the load for a move, and gains only if it waited for a store. */
static bool is_worth_carrying(const Reuser *reuser, const Access *load, Origin origin) {
    enum { NEAR_BYTES = 64 };
    if (origin.trips > reuser->spare_registers || magnitude(offset_from(load, origin.access)) > NEAR_BYTES)
        return false;
    return core_of(reuser->loop.function)->issue_slots > 2 || stores(origin.access);
}

static bool reuse_in(Reuser *reuser) {
    Function *function = reuser->loop.function;
    EACH_INSN (insn, reuser->loop.latch) {
        if (insn_is(insn, HAS_EFFECTS) || reuser->accesses.count > MOST_ACCESSES) return false;
        if (insn_accesses_memory(insn)) PUSH(function->scratch, reuser->accesses, describe(&reuser->loop, insn));
    }
    Reg *values = NEW_ARRAY(function->scratch, Reg, reuser->accesses.count);
    EACH_POINTER (load, reuser->accesses) {
        Origin origin = load->is_plain && !stores(load) ? find_origin(reuser, load) : (Origin){0};
        if (!origin.access || (origin.trips && !is_worth_carrying(reuser, load, origin))) continue;
        if (origin.trips > 1 && !stays_aligned(load)) continue;
        reuser->spare_registers -= origin.trips;
        values[load - reuser->accesses.items] =
            carry(&reuser->loop, load, value_of(function, origin.access, load->insn), origin.trips);
    }
    bool changed = false;
    EACH (access, reuser->accesses)
        if (values[access_at]) insn_replace(function, access.insn, values[access_at]), changed = true;
    return changed;
}

void reuse_loads(Function *function) {
    if (!function->loops.count || function->optimise_size) return;
    cfg_add_preheaders(function);
    const Target *target = target_of(function);
    bool changed = false;
    EACH (loop, function->loops) {
        Reuser reuser = {.spare_registers =
                             strlen((const char *)target->classes[target->word_class].registers) / SHARE_OF_REGISTERS};
        if (loop_is_one_block(loop) && !loop_record(function, loop)->hints.only_forced &&
            affine_analyse(function, loop, &reuser.loop))
            changed |= reuse_in(&reuser);
    }
    if (changed) merge_values(function);
}
