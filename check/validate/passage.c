/* Moves values to and from their slices. */
#include "check/validate/passage.h"

static Place *places_of(Run *run, const Operand *operands, uint32_t count) {
    Place *places = arena_take(run->memory->arena, count * sizeof *places);
    for (uint32_t at = 0; at < count; at++)
        places[at] = place_of_type(run->function, reg_type(run->function, operands[at].reg),
                                   run->now + run->homes[operands[at].reg].at);
    return places;
}

Place *argument_places(Run *run, const Insn *insn) {
    uint32_t first = insn->op == OP_CALL ? insn->result_count + 1 : 0;
    return places_of(run, insn->operands + first, insn->count - first);
}

Place *result_places(Run *run, const Insn *insn) {
    return places_of(run, insn->operands, insn->op == OP_CALL ? insn->result_count : insn->count);
}

uint32_t outgoing_base(Run *run, const Insn *call) {
    if (!run->function->has_placed_calls) return run->addresses->spare_arguments;
    return call->op == OP_TAIL_CALL ? run->addresses->entry_pointer
                                    : run_word(run, &(Operand){.reg = target_of(run->function)->stack_pointer});
}

static Reg word_register(const Run *run, uint32_t index) {
    return target_of(run->function)->calls.convention->words[index];
}
uint32_t first_word(Run *run) { return run_word(run, &(Operand){.reg = word_register(run, 0)}); }

/* A slice's bytes, with all its room. */
typedef struct {
    uint8_t *bytes, *doubts;
    uint32_t count;
} Load;

static inline Load load_for(const Run *run, const Slice *slice) {
    uint32_t count = (MAX(slice->room, slice->bits) + 7) / 8;
    uint8_t *bytes = arena_take(run->memory->arena, 2 * count);
    return (Load){bytes, bytes + count, count};
}

static void extend(Load load, const Slice *slice, uint64_t noise) {
    if (slice->bits == 8 * load.count) return;
    uint32_t last = (slice->bits - 1) / 8, used = slice->bits - 8 * last;
    bool is_negative = load.bytes[last] >> (used - 1) & 1;
    uint8_t fill = !slice->extension ? (uint8_t)noise : slice->extension == EXTEND_SIGN && is_negative ? UINT8_MAX : 0;
    load.bytes[last] = (uint8_t)((load.bytes[last] & low_mask(used)) | fill << used);
    memset(load.bytes + last + 1, fill, load.count - last - 1);
    memset(load.doubts + last + 1, !slice->extension || load.doubts[last], load.count - last - 1);
}

static Load take_value(Run *owner, const Slice *slice, const Place *values) {
    Load load = load_for(owner, slice);
    const Place *value = &values[slice->value];
    uint32_t count = (slice->bits + 7) / 8, address;
    if (!count) return (Load){load.bytes, load.doubts, 0};
    if (slice->is_copy) {
        if (any_is_set(value->bytes + owner->size, sizeof address))
            run_fail(owner, "it depends on a value that is not defined");
        memcpy(&address, value->bytes, sizeof address);
        if (address % slice->align) run_fail(owner, "it makes a misaligned access");
        memory_read(owner->memory, &(Access){.side = owner->side}, address + slice->from, count, load.bytes,
                    load.doubts);
    } else {
        const uint8_t *bytes = value->bytes + slice->from;
        move_bytes(load.bytes, bytes, count), move_bytes(load.doubts, bytes + owner->size, count);
        if (type_is_mask(value->type)) load.doubts[0] |= memcmp(bytes, bytes + 1, value->stride - 1) != 0;
    }
    extend(load, slice, hash_mix(owner->memory->chooser->seed, slice->at) >> 8);
    return load;
}

static Load take_slice(Run *run, const Slice *slice, uint32_t base) {
    Load load = load_for(run, slice);
    if (slice->is_in_memory) memory_get(run->memory, run->side, base + slice->at, load.count, load.bytes, load.doubts);
    else
        move_bytes(load.bytes, run->now + slice->at, load.count),
            move_bytes(load.doubts, run->now + run->size + slice->at, load.count);
    return load;
}

static void put_slice(Run *run, const Slice *slice, uint32_t base, Load load) {
    if (slice->is_in_memory) {
        memory_set(run->memory, run->side, base + slice->at, load.count, load.bytes, load.doubts);
        return;
    }
    run_note_change(run, (Home){slice->at, load.count});
    move_bytes(run->now + slice->at, load.bytes, load.count), move_bytes(run->next + slice->at, load.bytes, load.count);
    if (run->side == SOURCE) move_bytes(run->now + run->size + slice->at, load.doubts, load.count);
}

void slices_send(Run *to, SliceVector slices, uint32_t base, Run *owner, const Place *values) {
    EACH_POINTER (slice, slices) put_slice(to, slice, base, take_value(owner, slice, values));
}

void slices_receive(Run *run, SliceVector slices, uint32_t base, const Place *values) {
    EACH_POINTER (slice, slices) {
        if (slice->is_copy) continue;
        Load load = take_slice(run, slice, base);
        const Place *value = &values[slice->value];
        uint32_t count = (slice->bits + 7) / 8, repeats = type_is_mask(value->type) ? value->stride : 1;
        load.bytes[count - 1] &= low_mask(slice->bits - 8 * (count - 1));
        for (uint8_t *bytes = value->bytes + slice->from; repeats--; bytes++)
            move_bytes(bytes, load.bytes, count), move_bytes(bytes + run->size, load.doubts, count);
    }
}

static const char *hexadecimal(Arena *arena, const uint8_t *bytes, uint32_t count) {
    Text text = {0};
    while (count--) text_append(arena, &text, arena_format(arena, "%02x", bytes[count]));
    return arena_format(arena, "0x%.*s", (int)text.count, text.items);
}

void slices_compare(Run *code, SliceVector slices, uint32_t base, Run *source, const Place *values, const char *noun) {
    enum { MOST_SHOWN = 16 };
    Arena *arena = code->memory->arena;
    EACH_POINTER (slice, slices) {
        Load wanted = take_value(source, slice, values), found = take_slice(code, slice, base);
        uint32_t bits = slice->extension ? slice->room : slice->bits;
        if (bits == 32 && !memcmp(wanted.bytes, found.bytes, 4)) continue;
        for (uint32_t at = 0; 8 * at < bits; at++) {
            if (wanted.doubts[at] || !((wanted.bytes[at] ^ found.bytes[at]) & low_mask(MIN(bits - 8 * at, 8))))
                continue;
            uint32_t first = at / MOST_SHOWN * MOST_SHOWN, count = MIN((bits + 7) / 8 - first, MOST_SHOWN);
            END_DIFFERENT(code->memory->ending, "%s %u has %s from byte %u, and should have %s", noun, slice->value + 1,
                          hexadecimal(arena, found.bytes + first, count), slice->from + first,
                          hexadecimal(arena, wanted.bytes + first, count));
        }
    }
}

/* ---- What a run does for itself ---- */

static bool names_fixed_registers(const Run *run) {
    return run->function->has_placed_calls && !run->function->is_selected;
}

void receive_fixed(Run *run, const Insn *insn) {
    if (run->function->is_selected) return;
    EACH_DEF (def, insn)
        if (def->fixed) run_copy(run, run_result(run, def), run_input(run, &(Operand){.reg = def->fixed}));
    run_commit(run);
}

/* A call that is not lowered has its result's buffer after its stack arguments. */
static uint32_t own_buffer(const Run *run, const Passage *passage) {
    return run->addresses->spare_arguments + align_up(passage->stack_size, MAX_VECTOR_BYTES);
}

void pass_own_values(Run *run, const Event *event) {
    const Insn *insn = event->insn;
    if (names_fixed_registers(run)) {
        EACH_USE (use, insn)
            if (use->fixed) run_copy(run, run_result(run, &(Operand){.reg = use->fixed}), run_input(run, use));
        run_commit(run);
    }
    if (run->function->has_placed_calls) return;
    const Passage *passage = passage_of(run, insn);
    if (passage->obstacle) run_fail(run, passage->obstacle);
    if (event->kind == EVENT_RETURN) {
        slices_send(run, passage->results, run->addresses->result_buffer, run, result_places(run, insn));
        return;
    }
    if (run->side == SOURCE)
        EACH (home, run->clobbered) memset(run->now + run->size + home.at, true, home.size);
    if (passage->has_buffer) run_set_word(run, word_register(run, 0), own_buffer(run, passage)), run_commit(run);
    slices_send(run, passage->arguments, outgoing_base(run, insn), run, argument_places(run, insn));
}

void take_own_results(Run *run, const Insn *call) {
    if (run->function->has_placed_calls) receive_fixed(run, call);
    else
        slices_receive(run, passage_of(run, call)->results, own_buffer(run, passage_of(run, call)),
                       result_places(run, call));
}

/* Words that came in registers lie just below the stack arguments. */
static uint32_t saved_word(const Run *run, uint32_t index) {
    return run->addresses->entry_pointer - 4 * (target_of(run->function)->calls.convention->word_count - index);
}

static uint32_t save_words(Run *run, uint32_t first, uint32_t count) {
    const uint8_t *bytes = run->now + run->homes[word_register(run, first)].at;
    if (!run->function->frame.is_naked)
        memory_set(run->memory, run->side, saved_word(run, first), 4 * count, bytes, bytes + run->size);
    return saved_word(run, first);
}

static bool saves_unnamed(const Run *run, const Passage *passage) {
    const Machine *machine = run->function->machine;
    return run->function->signature.is_variadic && machine->variadics != VARIADICS_ON_STACK &&
           passage->used_words < machine->target->calls.convention->word_count;
}

void take_own_parameters(Run *run, bool has_values) {
    const Insn *entry = run->function->blocks.items[0]->first;
    if (run->function->has_placed_calls) {
        receive_fixed(run, entry);
        return;
    }
    const Passage *passage = passage_of(run, entry);
    const Place *values = argument_places(run, entry);
    uint32_t first_home = run->homes[word_register(run, 0)].at;
    if (!has_values) slices_receive(run, passage->arguments, run->addresses->entry_pointer, values);
    EACH (slice, passage->arguments) {
        if (!slice.is_copy || slice.from) continue;
        uint32_t address = slice.is_in_memory ? run->addresses->entry_pointer + slice.at
                                              : save_words(run, (slice.at - first_home) / 4, slice.room / 32);
        memcpy(values[slice.value].bytes, &address, sizeof address);
        run->origins[entry->operands[slice.value].reg] = 0;
    }
    if (saves_unnamed(run, passage))
        save_words(run, passage->used_words,
                   target_of(run->function)->calls.convention->word_count - passage->used_words);
}

void start_argument_list(Run *run, const Insn *insn) {
    const Passage *passage = passage_of(run, insn);
    uint32_t entry = run->addresses->entry_pointer, on_stack = entry + passage->stack_size;
    bool has_two_areas = run->function->machine->variadics == VARIADICS_TWO_AREAS;
    uint32_t list[] = {saves_unnamed(run, passage) || has_two_areas ? saved_word(run, passage->used_words) : on_stack,
                       entry, on_stack};
    memory_write(run->memory, &(Access){.side = run->side}, run_word(run, insn->operands),
                 has_two_areas ? sizeof list : sizeof *list, (const uint8_t *)list, (const uint8_t[sizeof list]){0});
}
