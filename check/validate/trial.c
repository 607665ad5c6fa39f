#include "check/validate/trial.h"

#include "check/validate/passage.h"
#include "ir/print.h"

#include <inttypes.h>

/* One step of the source may be a loop of the code's, as a wide division is. */
enum { STEPS_PER_STEP = 4000, SPARE_STEPS = 200000 };

static void choose_value(Trial *trial, Input input, const Operand *operand, Place place) {
    Run *source = trial->source;
    input.type = type_element(place.type);
    input.site = operand->reg;
    input.is_pointer = reg_info(source->function, operand->reg)->is_pointer;
    for (uint32_t lane = 0; lane < place.lanes; lane++, input.turn++) {
        uint8_t *bytes = place.bytes + lane * place.stride;
        source->origins[operand->reg] = choose_input(&trial->chooser, input, !type_lanes(place.type), bytes);
        if (type_is_mask(place.type)) memset(bytes, *bytes, place.stride);
    }
    memset(place.bytes + source->size, false, place.size);
}

/* An event's results are told apart by their turns. */
static void choose_results(Trial *trial, const Insn *insn, const Place *places) {
    for (uint32_t at = 0; at < insn->result_count; at++)
        choose_value(trial, (Input){INPUT_RESULT, trial->memory.events, .turn = at << 16}, &insn->operands[at],
                     places[at]);
}

/* The words that carry no parameter may be unnamed arguments, or parts of a struct. */
static void give_words(Trial *trial, InputKind kind, uint32_t count) {
    for (uint32_t at = 0; at < count; at++) {
        uint32_t word = choose_word(&trial->chooser, at, kind + trial->memory.events);
        Reg reg = target_of(trial->source->function)->calls.convention->words[at];
        run_set_word(trial->source, reg, word), run_set_word(trial->code, reg, word);
    }
    run_commit(trial->source), run_commit(trial->code);
}

static void give_arguments(Trial *trial) {
    Run *source = trial->source, *code = trial->code;
    const Convention *convention = target_of(source->function)->calls.convention;
    const Insn *entry = source->function->blocks.items[0]->first;
    const Passage *passage = passage_of(source, entry);
    const Place *values = argument_places(source, entry);
    give_words(trial, INPUT_ARGUMENT, convention->word_count);
    for (uint32_t at = 0; at < entry->count; at++)
        if (!source->function->signature.arguments[at].is_byval)
            choose_value(trial, (Input){INPUT_ARGUMENT, .place = at}, &entry->operands[at], values[at]);
    if (passage->has_buffer) run_set_word(code, convention->words[0], code->addresses->result_buffer), run_commit(code);
    EACH_POINTER (slice, passage->arguments)
        if (!slice->is_copy)
            slices_send(code, (SliceVector){slice, 1, 1}, code->addresses->entry_pointer, source, values);
    take_own_parameters(source, true), take_own_parameters(code, false);
}

/* ---- Comparing ---- */

static const char *event_text(const Trial *trial, const Run *run, const Event *event) {
    if (event->kind == EVENT_RETURN) return "returns";
    if (event->kind != EVENT_CALL)
        return arena_format(trial->memory.arena, "runs '%s'", insn_text(run->function, event->insn));
    SymbolId symbol = symbol_at(run->addresses, event->callee);
    return symbol ? arena_format(trial->memory.arena, "calls '%s'", module_symbol(run->addresses->module, symbol)->name)
                  : arena_format(trial->memory.arena, "calls %#x", event->callee);
}

static bool are_alike(const Event *wanted, const Event *found) {
    if (wanted->kind != found->kind) return false;
    if (wanted->kind == EVENT_CALL) return wanted->callee == found->callee;
    if (wanted->kind == EVENT_EFFECT) return wanted->insn->op == found->insn->op;
    return wanted->kind == EVENT_RETURN || (!strcmp(wanted->insn->assembly->text, found->insn->assembly->text) &&
                                            wanted->input_count <= found->input_count);
}

static void compare_inputs(Trial *trial, const Event *wanted, const Event *found) {
    const Operand *operand = wanted->insn->operands;
    for (uint32_t at = 0; at < wanted->input_count; at++, operand++) {
        while (operand_is_def(operand)) operand++;
        Place right = wanted->inputs[at], made = found->inputs[at];
        Type type = operand_is_virtual(operand) ? reg_type(trial->source->function, operand->reg) : TYPE_NONE;
        for (uint32_t byte = 0; byte < MIN(right.size, made.size); byte++) {
            unsigned bits =
                type && !type_lanes(type) && wanted->kind == EVENT_ASSEMBLY ? MIN(type_bits(type) - 8 * byte, 8) : 8;
            if (!right.bytes[right.size + byte] && (right.bytes[byte] ^ made.bytes[byte]) & low_mask(bits))
                END_DIFFERENT(&trial->ending, "the code %s with the wrong input %u",
                              event_text(trial, trial->code, found), at + 1);
        }
    }
}

static void compare_saturation(Trial *trial) {
    Run *source = trial->source, *code = trial->code;
    if (code->surely_saturated && !source->maybe_saturated && !trial->adds_saturation)
        END_DIFFERENT(&trial->ending, "the code sets a sticky flag, and the source does not");
    if (source->surely_saturated && !code->maybe_saturated && trial->keeps_saturation && code->function->is_selected)
        END_DIFFERENT(&trial->ending, "the source sets a sticky flag, and the code does not");
    source->surely_saturated = source->maybe_saturated = code->surely_saturated = code->maybe_saturated = false;
}

static void compare(Trial *trial, const Event *wanted, const Event *found) {
    Run *source = trial->source, *code = trial->code;
    if (!are_alike(wanted, found))
        END_DIFFERENT(&trial->ending, "the code %s where the source %s", event_text(trial, code, found),
                      event_text(trial, source, wanted));
    if (wanted->kind == EVENT_RETURN)
        slices_compare(code, passage_of(source, wanted->insn)->results, code->addresses->result_buffer, source,
                       result_places(source, wanted->insn), "result");
    else if (wanted->kind == EVENT_CALL)
        slices_compare(code, passage_of(source, wanted->insn)->arguments, outgoing_base(code, found->insn), source,
                       argument_places(source, wanted->insn), "a call's argument");
    else compare_inputs(trial, wanted, found);
    if (wanted->kind != EVENT_EFFECT) compare_saturation(trial);
    memory_compare(&trial->memory, found->insn && found->insn->op != OP_TAIL_CALL);
}

/* ---- Answering ---- */

static void change_memory(Trial *trial, const Insn *insn) {
    uint32_t event = trial->memory.events;
    if (!chooser_pick(&trial->chooser, key_of_pair(event, 1), 4)) memory_forget(&trial->memory);
    EACH_VIRTUAL_USE (use, insn) {
        Place place = run_input(trial->source, use);
        uint32_t address;
        memcpy(&address, place.bytes, sizeof address);
        if (place.size == sizeof address && chooser_pick(&trial->chooser, key_of_pair(event, use->reg), 4))
            memory_forget_near(&trial->memory, address);
    }
}

static void answer_call(Trial *trial, const Event *wanted, const Event *found, bool unwinds) {
    Run *source = trial->source, *code = trial->code;
    const Passage *passage = passage_of(source, wanted->insn);
    uint32_t buffer = passage->has_buffer ? first_word(code) : 0,
             own_buffer = passage->has_buffer ? first_word(source) : 0;
    const Place *results = result_places(source, wanted->insn);
    run_spoil_registers(code, found->insn);
    if (unwinds) {
        give_words(trial, INPUT_RESULT, 2);
        return;
    }
    choose_results(trial, wanted->insn, results);
    slices_send(source, passage->results, own_buffer, source, results);
    slices_send(code, passage->results, buffer, source, results);
}

static void give_result(Run *run, const Operand *result, Place value) {
    Place place = run_result(run, result);
    run_spoil(run, place);
    memcpy(place.bytes, value.bytes, MIN(place.size, value.size)), memset(place.bytes + run->size, false, place.size);
    if (!run->function->is_selected && insn_is_assembly(reg_def(run->function, result->reg)) && result->fixed)
        run_copy(run, run_result(run, &(Operand){.reg = result->fixed}), place);
}

static void answer_effect(Trial *trial, const Event *wanted, const Event *found) {
    Run *source = trial->source, *code = trial->code;
    const Insn *insn = wanted->insn;
    EACH_DEF (def, found->insn)
        if (!target_of(code->function)
                 ->registers[MIN(def->reg, target_of(code->function)->register_count - 1)]
                 .is_reserved ||
            reg_is_virtual(def->reg))
            run_spoil(code, run_result(code, def));
    for (uint32_t at = 0; at < insn->result_count; at++) {
        const Operand *result = &insn->operands[at];
        Place value =
            place_of_type(source->function, reg_type(source->function, result->reg), run_input(source, result).bytes);
        choose_value(trial, (Input){INPUT_RESULT, trial->memory.events, .turn = at << 16}, result, value);
        give_result(source, result, value), give_result(code, &found->insn->operands[at], value);
    }
    run_commit(source), run_commit(code);
}

static void answer(Trial *trial, const Event *wanted, const Event *found) {
    uint32_t exits = run_side_exits(trial->source, wanted);
    uint32_t exit = exits ? chooser_pick(&trial->chooser, key_of_pair(trial->memory.events, 0), 4 * exits + 1) : 0;
    if (exit > exits) exit = 0;
    change_memory(trial, wanted->insn);
    if (wanted->kind == EVENT_CALL) answer_call(trial, wanted, found, exit);
    else answer_effect(trial, wanted, found);
    run_resume(trial->source, wanted, exit), run_resume(trial->code, found, exit);
}

static void run_in_step(Trial *trial) {
    Run *source = trial->source, *code = trial->code;
    run_start(source), run_start(code);
    give_arguments(trial);
    for (;;) {
        Event wanted = run_to_event(source);
        code->step_limit = STEPS_PER_STEP * source->steps + SPARE_STEPS;
        Event found = run_to_event(code);
        compare(trial, &wanted, &found);
        if (wanted.kind == EVENT_RETURN) break;
        answer(trial, &wanted, &found);
    }
    const VectorUnit *unit = code->function->machine->vectors;
    memory_compare_reads(&trial->memory, unit ? unit->bits / 8 : 1);
}

void trial_run(Trial *trial, const Plan *plan, uint64_t step_limit) {
    Run *source = trial->source;
    Arena *arena = source->function->scratch;
    const Addresses *addresses = source->addresses;
    arena_reset(arena);
    trial->chooser = chooser_start(arena, trial->taste, plan);
    trial->memory = (Memory){arena, &trial->ending, addresses, &trial->chooser,
                             .stack_top = addresses->stack_pointer + addresses->outgoing_size};
    trial->ending.arena = arena, trial->ending.why = NULL, trial->ending.is_difference = false;
    source->memory = trial->code->memory = &trial->memory;
    source->step_limit = step_limit;
    memset(source->origins, 0, source->function->registers.count * sizeof *source->origins);
    if (!setjmp(trial->ending.escape)) run_in_step(trial);
}

const char *trial_inputs(const Trial *trial) {
    enum { MOST_SHOWN = 24 };
    Arena *arena = trial->memory.arena;
    Text text = {0};
    EACH (choice, trial->chooser.choices) {
        if (choice_at == MOST_SHOWN) {
            text_append(arena, &text,
                        arena_format(arena, "\n  and %u more", trial->chooser.choices.count - MOST_SHOWN));
            break;
        }
        Input input = choice.input;
        const char *place =
            input.kind == INPUT_ARGUMENT ? arena_format(arena, "argument %u", input.place + 1)
            : input.kind == INPUT_RESULT
                ? arena_format(arena, "the result of call %u", input.place)
                : arena_format(arena, "the %s at %#x", type_text(trial->source->function, input.type), input.place);
        text_append(arena, &text, arena_format(arena, "\n  %s = %#" PRIx64, place, choice.value));
    }
    return arena_format(arena, "%.*s", (int)text.count, text.count ? text.items : "");
}
