#include "support/intervals.h"

#include "support/bits.h"

static int by_start(const void *first, const void *second) {
    return COMPARE(((const Interval *)first)->from, ((const Interval *)second)->from);
}

void intervals_settle(Intervals *set) {
    SORT(*set, by_start);
    uint32_t kept = 0;
    EACH (interval, *set) {
        Interval *last = kept ? &set->items[kept - 1] : NULL;
        if (last && interval.from <= last->to) last->to = MAX(last->to, interval.to);
        else set->items[kept++] = interval;
    }
    set->count = kept;
}

bool intervals_meet(const Intervals *first, const Intervals *second) {
    for (uint32_t one = 0, other = 0; one < first->count && other < second->count;) {
        if (first->items[one].to <= second->items[other].from) one++;
        else if (second->items[other].to <= first->items[one].from) other++;
        else return true;
    }
    return false;
}
