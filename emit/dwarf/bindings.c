/* Which binding of a variable holds at a point of the input. A path on which it has none yet does not count. */
#include "emit/dwarf/code.h"

#define DISPUTED UINT32_MAX

static const Binding *binding_numbered(const DebugCode *code, uint32_t number) {
    return number && number != DISPUTED ? &code->function->source->bindings.items[number - 1] : NULL;
}

static uint32_t block_of(const DebugCode *code, uint32_t number) {
    return code->function->source->points.items[binding_numbered(code, number)->point].block;
}

static bool say_the_same(const Binding *first, const Binding *second) {
    return first && second && first->record.expression.words == second->record.expression.words &&
           first->record.value_count == second->record.value_count &&
           !memcmp((const void *)first->record.values, (const void *)second->record.values,
                   sizeof first->record.values);
}

/* The number of the track's last binding at or before a point, or 0. */
static uint32_t last_before(const DebugCode *code, const Track *track, uint32_t point) {
    uint32_t low = 0, high = track->bindings.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (binding_numbered(code, track->bindings.items[middle])->point <= point) low = middle + 1;
        else high = middle;
    }
    return low ? track->bindings.items[low - 1] : 0;
}

static void pass_on(DebugCode *code, uint32_t block, uint32_t number, uint32_t *entering, IndexVector *work) {
    EACH (successor, code->function->source->successors.items[block]) {
        uint32_t known = entering[successor];
        if (known == DISPUTED || say_the_same(binding_numbered(code, known), binding_numbered(code, number))) continue;
        entering[successor] = known ? DISPUTED : number;
        PUSH(code->function->scratch, *work, successor);
    }
}

void bindings_on_entry(DebugCode *code, const Track *track, uint32_t *entering) {
    Map has_own = {0};
    IndexVector *work = &code->work;
    EACH_REVERSED (number, track->bindings)
        if (!(*map_at(code->function->scratch, &has_own, block_of(code, number)))++)
            pass_on(code, block_of(code, number), number, entering, work);
    while (work->count) {
        uint32_t block = POP(*work);
        if (!map_get(&has_own, block)) pass_on(code, block, entering[block], entering, work);
    }
}

const Binding *binding_at(const DebugCode *code, const Track *track, const uint32_t *entering, uint32_t point) {
    if (track->is_address) return binding_numbered(code, track->bindings.items[0]);
    uint32_t block = code->function->source->points.items[point].block,
             number = last_before(code, track, MAX(point, 1));
    return binding_numbered(code, number && block_of(code, number) == block ? number : entering ? entering[block] : 0);
}
