/* Packets, control flow and the stack. */
#include "check/validate/run.h"

#include "check/validate/passage.h"
#include "check/validate/routines.h"
#include "check/validate/steering.h"

enum { RETURN_ADDRESS = 0x00c0ffee };

static uint32_t register_word(Run *run, Reg reg) { return run_word(run, &(Operand){.reg = reg}); }
static Reg stack_register(const Run *run) { return target_of(run->function)->stack_pointer; }
static Reg link_register(const Run *run) { return target_of(run->function)->calls.convention->link_register; }

static void enter(Run *run, const Block *block) {
    EACH_PHI (phi, block) {
        const Operand *input = phi_input(phi, run->block);
        if (!input) run_fail(run, "a phi lacks an input");
        run_copy(run, run_result(run, phi->operands), run_input(run, input));
        run->origins[insn_result(phi)] = run->origins[input->reg];
        run->steps++;
    }
    run_commit(run);
    run->blocks_run += !run->has_run[block->id];
    run->has_run[block->id] = true;
    if (run->edge_counts)
        run->edge_counts[hash_mix(run->block ? run->block->id : 0, block->id) >> 8 & run->edge_mask]++;
    run->block = block;
    run->upcoming = block_body(block);
}

void run_start(Run *run) {
    run->event_count = run->loop_lanes = run->stages_to_fill = run->written.count = 0;
    run->steps = 0;
    run->surely_saturated = run->maybe_saturated = false;
    run->side_exit = NULL;
    run->block = NULL;
    run_spoil_registers(run, NULL);
    memset(run->now + run->size, false, run->physical_size);
    run_set_word(run, stack_register(run),
                 run->has_frame ? run->addresses->entry_pointer : run->addresses->stack_pointer);
    run_set_word(run, link_register(run), RETURN_ADDRESS);
    enter(run, run->function->blocks.items[0]);
    memcpy(run->at_entry, run->now, run->physical_size);
}

/* ---- Jumps. Of two in a packet, the first that is taken counts. ---- */

static void jump(Run *run, const Insn *insn) { run->target = insn->operands[0].block; }

static void switch_on(Run *run, const Insn *insn) {
    Place value = run_input(run, insn->operands);
    if (any_is_set(value.bytes + run->size, value.size)) run_fail(run, "it depends on a value that is not defined");
    unsigned bits = MIN(type_bits(reg_type(run->function, insn_input(insn, 0))), 64);
    uint64_t low = 0;
    memcpy(&low, value.bytes, MIN(value.size, sizeof low));
    run->target = insn->operands[1].block;
    for (uint32_t at = 2; at < insn->count; at += 2)
        if (zero_extend(insn->operands[at].value, bits) == low) run->target = insn->operands[at + 1].block;
    run->steps += insn->count / 64;
    if (run->steering) steering_note(run->steering, run, insn);
}

static uint32_t table_index(Run *run, const Insn *insn) {
    uint32_t value = run_word(run, insn->operands);
    if (has_inline_table(insn)) return value;
    if (has_data_table(insn)) {
        uint32_t offset = value - address_of_operand(run->addresses, &insn->operands[1]);
        return offset % 4 ? UINT32_MAX : offset / 4;
    }
    EACH (label, run->function->labels.jumped_to)
        if (address_of_operand(run->addresses, &(Operand){.kind = OPERAND_SYMBOL, .index = label}) == value)
            return label_at;
    return UINT32_MAX;
}

static void jump_through_table(Run *run, const Insn *insn) {
    uint32_t index = table_index(run, insn);
    if (index >= insn->count - 2) run_fail(run, "it jumps to no block");
    run->target = insn->operands[index + 2].block;
}

static void unreachable(Run *run, const Insn *insn) {
    (void)insn;
    run_fail(run, "it reaches 'unreachable'");
}

static void note_side_exit(Run *run, const Insn *insn) { run->side_exit = insn; }
static void nothing(Run *run, const Insn *insn) { (void)run, (void)insn; }

/* ---- Hardware loops ---- */

static uint32_t counted_lanes(const Run *run, const Insn *insn) {
    return run->function->masked_lanes ? run->function->masked_lanes[insn->operands[2].value] : 0;
}

static void start_loop(Run *run, const Insn *insn) {
    const LoopRules *rules = &target_of(run->function)->loops;
    uint32_t count = run_word(run, insn->operands), level = insn->operands[1].value;
    if (insn->op == OP_LOOP_TEST && !count) {
        run->target = insn->operands[3].block;
        return;
    }
    run_set_word(run, rules->counters[level], count);
    const Operand *last = &insn->operands[insn->count - 1];
    run->loop_starts[level] = insn->op == OP_LOOP_START && last->kind == OPERAND_BLOCK ? last->block : NULL;
    if (counted_lanes(run, insn)) run->loop_lanes = counted_lanes(run, insn);
    if (!level) run->stages_to_fill = 0;
    EACH_DEF (def, insn)
        if (def->reg == rules->filled_predicate)
            run->stages_to_fill = insn->operands[3].value - 1, run_set_word(run, def->reg, 0);
}

static void end_loop(Run *run, const Insn *insn) {
    const LoopRules *rules = &target_of(run->function)->loops;
    uint32_t level = insn->operands[1].value, left = register_word(run, rules->counters[level]);
    if (run->loop_lanes && !counted_lanes(run, insn)) run_fail(run, "a plain loop ends while another masks its lanes");
    if (!level && run->stages_to_fill == 1) run_set_word(run, rules->filled_predicate, UINT8_MAX);
    if (!level && run->stages_to_fill) run->stages_to_fill--;
    uint32_t step = MAX(run->loop_lanes, 1);
    if (left <= step) {
        run->loop_lanes = 0;
        return;
    }
    run_set_word(run, rules->counters[level], left - step);
    run->target = run->loop_starts[level] ? run->loop_starts[level] : insn->operands[0].block;
}

/* ---- The stack ---- */

static void give_address(Run *run, const Insn *insn) {
    uint32_t top = register_word(run, stack_register(run));
    run_set_word(run, insn_result(insn),
                 insn->op == OP_RETURN_ADDRESS  ? RETURN_ADDRESS
                 : insn->op == OP_FRAME_POINTER ? run->addresses->frame_pointer
                 : insn->op == OP_STACK_POINTER ? top
                 : insn->op == OP_STACK_SAVE    ? top + run->addresses->outgoing_size
                                                : (uint32_t)run->memory->chooser->seed);
}

static void restore_stack(Run *run, const Insn *insn) {
    uint32_t top = run_word(run, insn->operands);
    if (run->side == SOURCE) memory_move_stack(run->memory, top);
    run_set_word(run, stack_register(run), top - run->addresses->outgoing_size);
}

static void require_restored(Run *run, uint32_t return_address) {
    const Target *target = target_of(run->function);
    if (!run->has_frame) return;
    if (return_address != RETURN_ADDRESS) run_fail(run, "it returns to the wrong address");
    for (Reg reg = 1; reg < target->register_count; reg++) {
        const RegisterInfo *info = &target->registers[reg];
        bool is_kept =
            info->is_callee_saved || reg == target->stack_pointer || reg == run->function->machine->frame_pointer;
        Home home = run->homes[reg];
        if (is_kept && info->unit_count == 1 && reg != run->function->machine->reserved &&
            memcmp(run->now + home.at, run->at_entry + home.at, home.size) != 0)
            run_fail(run, arena_format(run->memory->arena, "it does not restore %s", info->name));
    }
}

/* ---- Events ---- */

static void add_event(Run *run, Event event) {
    if (run->event_count == COUNT_OF(run->events)) run_fail(run, "a packet has too many effects");
    run->events[run->event_count++] = event;
}

static void add_effect(Run *run, const Insn *insn) {
    Event event = {insn_is_assembly(insn) ? EVENT_ASSEMBLY : EVENT_EFFECT, insn,
                   .inputs = NEW_ARRAY(run->memory->arena, Place, insn->count)};
    EACH_WHERE (input, insn, !operand_is_def(input) && input->kind != OPERAND_BLOCK) {
        Place place = run_input(run, input), *kept = &event.inputs[event.input_count++];
        *kept = (Place){.bytes = arena_take(run->memory->arena, 2 * place.size), .size = place.size};
        memcpy(kept->bytes, place.bytes, place.size),
            memcpy(kept->bytes + place.size, place.bytes + run->size, place.size);
    }
    add_event(run, event);
}

/* A calm statement may run in any order, so it gives the same results for the same text and inputs. */
static void run_assembly(Run *run, const Insn *insn) {
    if (!insn->assembly->is_calm) {
        add_effect(run, insn);
        return;
    }
    uint64_t hash = hash_string(insn->assembly->text);
    bool is_doubtful = false;
    EACH_USE (use, insn) {
        Place input = run_input(run, use);
        uint64_t value = 0;
        memcpy(&value, input.bytes, MIN(input.size, sizeof value));
        hash = hash_mix(hash, value), is_doubtful |= any_is_set(input.bytes + run->size, input.size);
    }
    EACH_DEF (def, insn) {
        Place result = run_result(run, def);
        run_spoil(run, result);
        if (def - insn->operands >= insn->result_count) continue;
        hash = hash_mix(hash, 1);
        memcpy(result.bytes, &hash, MIN(result.size, sizeof hash)),
            memset(result.bytes + run->size, is_doubtful, result.size);
    }
}

static void call(Run *run, const Insn *insn) {
    add_event(run, (Event){EVENT_CALL, insn, .callee = run_word(run, &insn->operands[insn->result_count])});
}

static void leave(Run *run, const Insn *insn) {
    add_event(run, (Event){EVENT_RETURN, insn, .callee = run->has_frame ? register_word(run, link_register(run)) : 0});
}

static const Performer controls[OP_FIRST_TARGET] = {
    [OP_JUMP] = jump,
    [OP_FALL] = jump,
    [OP_SWITCH] = switch_on,
    [OP_JUMP_TABLE] = jump_through_table,
    [OP_UNREACHABLE] = unreachable,
    [OP_SIDE_EXIT] = note_side_exit,
    [OP_TAIL_MASK] = nothing,
    [OP_LOOP_START] = start_loop,
    [OP_LOOP_TEST] = start_loop,
    [OP_LOOP_END] = end_loop,
    [OP_RETURN_ADDRESS] = give_address,
    [OP_FRAME_POINTER] = give_address,
    [OP_STACK_POINTER] = give_address,
    [OP_STACK_SAVE] = give_address,
    [OP_STACK_GUARD] = give_address,
    [OP_STACK_RESTORE] = restore_stack,
    [OP_VA_START] = start_argument_list,
    [OP_ENTRY] = nothing,
    [OP_RECEIVE] = receive_fixed,
    [OP_CALL] = call,
    [OP_INVOKE] = call,
    [OP_TAIL_CALL] = call,
    [OP_RETURN] = leave,
    [OP_ASSEMBLY] = run_assembly,
    [OP_CALM_ASSEMBLY] = run_assembly,
    [OP_ASSEMBLY_GOTO] = add_effect,
};

/* In SSA, a result is then its tied input, or anything. */
static void skip(Run *run, const Insn *insn) {
    EACH_VIRTUAL_DEF (def, insn) run_spoil(run, run_result(run, def));
    EACH_USE (use, insn)
        if (use->tied) run_copy(run, run_result(run, &insn->operands[use->tied - 1]), run_input(run, use));
}

static void perform(Run *run, const Insn *insn) {
    const Operand *guard = insn_guard(insn);
    Performer performer = !insn_is_generic(insn) ? NULL : movers[insn->op] ? movers[insn->op] : controls[insn->op];
    run->steps++;
    if (run->target && insn_is(insn, IS_TERMINATOR)) return;
    if (guard && !run_guard_holds(run, insn, guard)) skip(run, insn);
    else if (performer) performer(run, insn);
    else if (!run_operation(run, insn)) add_effect(run, insn);
    else if (insn_is(insn, LEAVES_FUNCTION)) add_event(run, (Event){EVENT_RETURN, insn, .callee = 0});
}

static void discard_temporaries(Run *run, const Insn *first, const Insn *end) {
    for (const Insn *insn = first; insn != end; insn = insn->next)
        if (insn->flags & target_of(run->function)->behaviour.temporary)
            run_copy(run, run_result(run, insn->operands), run_input(run, insn->operands));
}

/* Loads read memory as it was, so stores go last. */
static void run_packet(Run *run) {
    const Insn *first = run->upcoming;
    if (!first) run_fail(run, "it runs off its end");
    const Insn *end = first->next;
    while (end && end->flags & INSN_JOINS) end = end->next;
    run->target = NULL;
    if (end == first->next) {
        perform(run, first);
    } else {
        for (unsigned stores = 0; stores < 2; stores++)
            for (const Insn *insn = first; insn != end; insn = insn->next)
                if (insn_is(insn, WRITES_MEMORY) == stores) perform(run, insn);
        discard_temporaries(run, first, end);
    }
    run_commit(run);
    run->upcoming = end;
    if (run->target) enter(run, run->target);
}

static void check_departure(Run *run, const Event *event) {
    const Insn *insn = event->insn;
    if (run->loop_lanes) run_fail(run, "a loop's mask outlasts it");
    if (insn_is(insn, LEAVES_FUNCTION))
        require_restored(run, insn->op == OP_RETURN ? event->callee
                              : run->has_frame      ? register_word(run, link_register(run))
                                                    : 0);
    if (!run->has_frame || !insn_is(insn, IS_CALL)) return;
    uint32_t top = register_word(run, stack_register(run));
    if (top % target_of(run->function)->stack_align || top > run->addresses->stack_pointer)
        run_fail(run, "the stack pointer is wrong at a call");
}

Event run_to_event(Run *run) {
    for (;;) {
        while (!run->event_count) {
            if (run->steps > run->step_limit) run_fail(run, "it runs for too long");
            if (!run_simple_operations(run)) run_packet(run);
        }
        Event event = run->events[0];
        run->events[0] = run->events[--run->event_count];
        bool is_transfer = event.kind == EVENT_CALL || event.kind == EVENT_RETURN;
        if (is_transfer && event.insn) check_departure(run, &event), pass_own_values(run, &event);
        if (event.kind != EVENT_CALL || !run_routine(run, &event)) return event;
        run_resume(run, &event, 0);
    }
}

static const Insn *side_exit_of(const Run *run, const Event *event) {
    const Insn *insn = event->insn;
    if (insn_has_side_exit(insn)) return insn;
    bool may_leave = insn->op == OP_ASSEMBLY ? insn->assembly->has_labels
                                             : insn->op == OP_CALL && insn->signature && insn->signature->landing;
    return may_leave ? run->side_exit : NULL;
}

uint32_t run_side_exits(const Run *run, const Event *event) {
    const Insn *exit = side_exit_of(run, event);
    uint32_t count = 0;
    if (exit)
        EACH_TARGET (target, exit) count++;
    return count;
}

/* After a tail call, the callee's return is the function's. */
void run_resume(Run *run, const Event *event, uint32_t exit) {
    if (event->kind == EVENT_CALL && !exit) take_own_results(run, event->insn);
    if (event->insn->op == OP_TAIL_CALL) add_event(run, (Event){.kind = EVENT_RETURN});
    if (!exit) return;
    const Insn *branch = side_exit_of(run, event);
    if (!branch) run_fail(run, "a call or assembly has lost its side exit");
    run->block = branch->block;
    EACH_TARGET (target, branch)
        if (!--exit) enter(run, target->block);
}
