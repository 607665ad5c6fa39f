#include "opt/vector/candidates.h"

#include "analysis/trip_count.h"
#include "opt/loop/copies.h"
#include "opt/loop/excerpt.h"
#include "opt/passes.h"

enum { LONGEST_BODY = 400 };

/* ---- Candidates ---- */

static const char *prohibition(const Function *function, LoopHints hints) {
    if (function->forbids_implicit_vectors) return "its function is marked `noimplicitfloat`";
    if (hints.has_met_vectoriser) return "the input has been vectorised already";
    if (hints.no_vectors || hints.vector_width == 1 || (hints.only_forced && !hints.wants_vectors))
        return "a hint forbids it";
    return function->minimise_size && !hints.wants_vectors ? "its function is to be as small as can be" : NULL;
}

static const char *obstacle(const Function *function, const Loop *loop) {
    uint32_t length = 0;
    bool has_accesses = false;
    EACH_LOOP_BLOCK (block, function, loop)
        EACH_INSN (insn, block) {
            if (insn_is(insn, HAS_EFFECTS) || insn_is_assembly(insn))
                return "it holds a call, inline assembly or a barrier";
            if (insn->op == OP_JUMP_TABLE) return "it holds a computed jump";
            if (insn_accesses_memory(insn) && insn->memory->is_volatile) return "it has a volatile or atomic access";
            if (insn_names_vector(function, insn)) return "it works on vectors already";
            if (++length > LONGEST_BODY) return "its body is too long";
            has_accesses |= insn_accesses_memory(insn);
        }
    const Block *latch = loop_latch(loop);
    if (!latch || latch->order + 1 != loop->end) return "it has more than one way back to its start";
    if (latch->successors.count != 2 || loop_contains(loop, exit_after(loop))) return "it is left in mid trip";
    return has_accesses || loop->is_innermost ? NULL : "it has no loads or stores";
}

/* ---- Exits ---- */

static Reg value_after(Candidates *candidates, Map *closed, const Loop *loop, Reg reg) {
    Function *function = candidates->function;
    uint64_t *name = map_at(function->scratch, closed, key_of_pair(loop->header->id, reg));
    if (*name) return *name;
    Insn *phi = phi_create(function, candidates->exits[loop->header->id], reg_create_like(function, reg));
    phi_add(function, phi, reg, loop_latch(loop));
    return *map_at(function->scratch, closed, key_of_pair(loop->header->id, reg)) = insn_result(phi);
}

/* Has later code read each candidate's values through phis of its exit. */
static void close_loops(Candidates *candidates) {
    Map closed = {0};
    EACH_FUNCTION_INSN (insn, candidates->function)
        EACH_USE (use, insn) {
            const Block *reader = insn->op == OP_PHI ? use[1].block : insn->block,
                        *maker = reg_def(candidates->function, use->reg)->block;
            for (const Loop *loop = maker ? maker->loop : NULL; loop && !loop_contains(loop, reader);
                 loop = loop->parent)
                if (candidates->exits[loop->header->id] && !candidates->searches[loop->header->id])
                    use->reg = value_after(candidates, &closed, loop, use->reg);
        }
}

static bool leaves_elsewhere(Function *function, const Loop *loop) {
    return !leaves_only_by_latch(&(AffineLoop){.function = function, .loop = loop, .latch = loop_latch(loop)});
}

/* Gives each candidate an exit block of its own. Returns whether there is one. */
static bool find_exits(Candidates *candidates, bool takes_nests) {
    Function *function = candidates->function;
    VECTOR(const Loop *) found = {0};
    EACH (loop, function->loops) {
        LoopRecord *record = loop_record(function, loop);
        if (loop->is_innermost == takes_nests || record->why_not_vectorised || record->lanes || record->is_fallback)
            continue;
        const char *reason = prohibition(function, record->hints);
        if (!reason) reason = obstacle(function, loop);
        if (!reason && takes_nests && leaves_elsewhere(function, loop)) reason = "it has several ways out";
        if (!(record->why_not_vectorised = reason)) PUSH(function->scratch, found, loop);
    }
    if (!found.count) return false;
    candidates->exits =
        NEW_ARRAY(function->scratch, Block *, function->block_count + found.count + function->loops.count);
    candidates->searches =
        NEW_ARRAY(function->scratch, bool, function->block_count + found.count + function->loops.count);
    EACH (loop, found) candidates->searches[loop->header->id] = leaves_elsewhere(function, loop);
    EACH (loop, found)
        candidates->exits[loop->header->id] = cfg_split_edge(function, loop_latch(loop), exit_after(loop));
    cfg_analyse(function);
    cfg_add_preheaders(function);
    return true;
}

static bool has_wide_integers(const Function *function) {
    for (Reg reg = FIRST_VIRTUAL; reg < function->registers.count; reg++)
        if (type_bits(reg_type(function, reg)) > 64) return true;
    return false;
}

bool find_candidates(Function *function, bool takes_nests, Candidates *out) {
    *out = (Candidates){.function = function};
    if (!find_exits(out, takes_nests)) return false;
    merge_values(function);
    if (!has_wide_integers(function)) normalise_counters(function);
    EACH (loop, function->loops) {
        if (!out->exits[loop->header->id]) continue;
        even_out_steps(function, loop);
        if (function->options.level >= 2 && !function->optimise_size) reload_windows(function, loop);
    }
    close_loops(out);
    out->known = known_bits_analyse(function);
    out->uses = count_uses(function), out->first_new = function->insn_count;
    return true;
}

Plan *excerpt_plan(const Candidates *candidates, const Plan *plan, float trips) {
    Function *function = candidates->function;
    Reg count = plan->count;
    Function *excerpt = excerpt_loop(function, plan->loop, candidates->uses, candidates->first_new, &count);
    const Loop *loop = LAST(excerpt->loops);
    Candidates *own = NEW(excerpt->arena, Candidates);
    *own = (Candidates){excerpt, .exits = NEW_ARRAY(excerpt->scratch, Block *, excerpt->block_count),
                        .searches = NEW_ARRAY(excerpt->scratch, bool, excerpt->block_count)};
    own->exits[loop->header->id] = exit_after(loop);
    excerpt->optimise_size = function->optimise_size;
    excerpt->options.loop_reshaping &= !loop->is_innermost;
    loop->header->record->likely_trips = trips;
    close_loops(own);
    own->known = known_bits_analyse(excerpt);
    return arena_copy(excerpt->arena,
                      &(Plan){excerpt, loop, .known = &own->known, .count = count, .exit = exit_after(loop)},
                      sizeof(Plan));
}
