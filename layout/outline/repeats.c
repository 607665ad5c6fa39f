/* Finds the runs of steps that occur more than once, by parting the places that agree in n steps by their next. The one that
 * saves most is taken first. */
#include "layout/outline/steps.h"
#include "machine/target.h"
#include "support/sort.h"

enum { LONGEST_RUN = 40, GREATEST_SAVING = 1023 };
#define LEAST_SAVING 2
/* That a linker which drops unused sections keeps one function, if it keeps another. */
#define CHANCE_KEPT 0.4f

typedef struct {
    const Steps *steps;
    bool *is_taken;          /* by step */
    RepeatVector *by_saving; /* as it was when each was last weighed */
} Chooser;

static const CodeStep *step_at(const Chooser *chooser, uint32_t index) { return &chooser->steps->all.items[index]; }

static bool is_available(const Chooser *chooser, const Repeat *repeat, uint32_t start) {
    unsigned needs = STEP_MAY_START | (repeat->linkup == BY_CALL ? STEP_MAY_LINK : 0);
    return (step_at(chooser, start)->traits & needs) == needs &&
           !memchr(chooser->is_taken + start, true, repeat->length);
}

/* Keeps the places that can still use it, and returns the bytes that they would save. */
static int weigh(const Chooser *chooser, Repeat *repeat) {
    const CodeStep *first = step_at(chooser, repeat->starts.items[0]);
    const OutputRules *rules = &target_of(first->function)->output;
    int bytes = 0;
    uint32_t kept = 0;
    for (uint32_t at = 0; at < repeat->length; at++) bytes += first[at].bytes;
    EACH (start, repeat->starts)
        if (is_available(chooser, repeat, start) && (!kept || start >= repeat->starts.items[kept - 1] + repeat->length))
            repeat->starts.items[kept++] = start;
    repeat->starts.count = kept;
    float uses = 0;
    EACH (start, repeat->starts) {
        const Function *function = step_at(chooser, start)->function;
        bool is_sure = !function->module->options.function_sections ||
                       (start_at && step_at(chooser, repeat->starts.items[start_at - 1])->function == function);
        uses += is_sure || !start_at ? 1 : CHANCE_KEPT;
    }
    return MIN((int)(uses * (float)(bytes - rules->call_bytes)) - bytes -
                   (repeat->linkup == BY_CALL ? rules->return_bytes : 0),
               GREATEST_SAVING);
}

static void offer(const Chooser *chooser, Repeat repeat) {
    int saving = weigh(chooser, &repeat);
    if (saving >= LEAST_SAVING) PUSH(chooser->steps->arena, chooser->by_saving[saving], repeat);
}

/* `traits` are those of the steps before the last. */
static void offer_run(const Chooser *chooser, IndexVector starts, uint32_t length, unsigned traits) {
    unsigned last = step_at(chooser, starts.items[0] + length - 1)->traits;
    Repeat repeat = {starts, length, last & STEP_LEAVES ? BY_JUMP : last & STEP_USES_FRAME ? BY_THUNK : BY_CALL};
    if (repeat.linkup == BY_JUMP ? traits & STEP_IS_NOTICED : traits & STEP_USES_FRAME) return;
    if (repeat.linkup == BY_THUNK && !(last & STEP_MAY_JUMP)) return;
    repeat.starts.items = arena_copy(chooser->steps->arena, starts.items, starts.count * sizeof *starts.items);
    offer(chooser, repeat);
}

static int by_number(const void *first, const void *second) {
    return COMPARE(*(const uint64_t *)first, *(const uint64_t *)second);
}

/* The places agree in `length` steps. `keys` is room for one from each. */
static void find_longer(const Chooser *chooser, IndexVector starts, uint64_t *keys, uint32_t length, unsigned traits) {
    EACH (start, starts) keys[start_at] = key_of_pair(step_at(chooser, start + length)->code, start);
    qsort(keys, starts.count, sizeof *keys, by_number);
    for (uint32_t at = 0; at < starts.count; at++) starts.items[at] = (uint32_t)keys[at];
    for (uint32_t first = 0, end = 0; first < starts.count; first = end) {
        const CodeStep *step = step_at(chooser, starts.items[first] + length);
        while (end < starts.count && keys[end] >> 32 == step->code) end++;
        IndexVector alike = {starts.items + first, end - first, end - first};
        if (alike.count < 2 || step->traits & STEP_STAYS) continue;
        offer_run(chooser, alike, length + 1, traits);
        if (!(step->traits & STEP_LEAVES) && length + 1 < LONGEST_RUN)
            find_longer(chooser, alike, keys + first, length + 1, traits | step->traits);
    }
}

RepeatVector choose_repeats(const Steps *steps) {
    Arena *arena = steps->arena;
    Chooser chooser = {steps, NEW_ARRAY(arena, bool, steps->all.count),
                       NEW_ARRAY(arena, RepeatVector, GREATEST_SAVING + 1)};
    IndexVector everywhere = {0};
    for (uint32_t at = 0; at < steps->all.count; at++) PUSH(arena, everywhere, at);
    find_longer(&chooser, everywhere, NEW_ARRAY(arena, uint64_t, everywhere.count), 0, 0);
    RepeatVector chosen = {0};
    for (int saving = GREATEST_SAVING; saving >= LEAST_SAVING; saving--)
        EACH (repeat, chooser.by_saving[saving]) {
            int left = weigh(&chooser, &repeat);
            if (left < saving && left >= LEAST_SAVING) PUSH(arena, chooser.by_saving[left], repeat);
            if (left < saving) continue;
            EACH (start, repeat.starts) memset(chooser.is_taken + start, true, repeat.length);
            PUSH(arena, chosen, repeat);
        }
    return chosen;
}
