#include "analysis/alias.h"

#include "support/map.h"

#include "support/bits.h"

static const AliasType *root_of(const AliasType *type) {
    while (type->parent) type = type->parent;
    return type;
}

static bool descends_from(const AliasType *type, const AliasType *ancestor) {
    while (type && type != ancestor) type = type->parent;
    return type;
}

static bool types_may_alias(const AliasType *first, const AliasType *second) {
    if (!first || !second || root_of(first) != root_of(second)) return true;
    return descends_from(first, second) || descends_from(second, first);
}

static bool excludes_domain(const ScopeVector *excluded, const ScopeVector *scopes, uint64_t domain) {
    EACH (member, *scopes) {
        bool is_excluded = member.domain != domain;
        EACH (other, *excluded) is_excluded |= other.scope == member.scope;
        if (!is_excluded) return false;
    }
    return true;
}

/* Whether `first` is promised apart from all the scopes that `second` has in some domain. */
static bool excludes(const AccessPromises *first, const AccessPromises *second) {
    if (first && second)
        EACH (member, second->scopes)
            if (excludes_domain(&first->excluded, &second->scopes, member.domain)) return true;
    return false;
}

static bool is_parallel_in(const AccessPromises *promises, const LoopRecord *loop) {
    return promises && promises->is_parallel && promises->loop == loop;
}

static bool may_take_turns(const MemoryFacts *first, const MemoryFacts *second) {
    return first->living && second->living && first->living != second->living;
}

bool facts_let_overtake(const MemoryFacts *load, const MemoryFacts *store, const LoopRecord *loop) {
    return is_parallel_in(load->promises, loop) && load->promises->leads && is_parallel_in(store->promises, loop) &&
           !may_take_turns(load, store);
}

/* `low` has the lesser kind. */
static bool distinct_objects_may_alias(const MemoryFacts *low, const MemoryFacts *high) {
    if (high->object_kind == OBJECT_PRIVATE) return false;
    return low->object_kind == OBJECT_UNKNOWN ||
           (low->object_kind == OBJECT_ARGUMENT && high->object_kind <= OBJECT_GLOBAL);
}

static bool have_one_object(const MemoryFacts *first, const MemoryFacts *second) {
    return first->object_kind == second->object_kind && first->object == second->object;
}

bool objects_may_alias(const MemoryFacts *first, const MemoryFacts *second) {
    if (first->object_kind > second->object_kind) SWAP(first, second);
    return have_one_object(first, second) || distinct_objects_may_alias(first, second) || may_take_turns(first, second);
}

/* Types come last: memory may be stored to as one type and then as another. */
bool facts_may_alias(const MemoryFacts *first, const MemoryFacts *second) {
    if (first->is_invariant || second->is_invariant || !objects_may_alias(first, second)) return false;
    if (have_one_object(first, second) && first->has_offset && second->has_offset)
        return first->offset < second->offset + second->size && second->offset < first->offset + first->size;
    if (may_take_turns(first, second) || first->living & second->living & LIVING_IS_REBORN) return true;
    return types_may_alias(first->alias_type, second->alias_type) && !excludes(first->promises, second->promises) &&
           !excludes(second->promises, first->promises);
}

static bool are_same_scopes(const ScopeVector *first, const ScopeVector *second) {
    if (first->count != second->count) return false;
    EACH (member, *first)
        if (member.scope != second->items[member_at].scope) return false;
    return true;
}

static bool are_same_promises(const AccessPromises *first, const AccessPromises *second) {
    return first && second && first->loop == second->loop && first->is_parallel == second->is_parallel &&
           first->leads == second->leads && are_same_scopes(&first->scopes, &second->scopes) &&
           are_same_scopes(&first->excluded, &second->excluded);
}

const MemoryFacts *facts_without_promises(Arena *arena, const MemoryFacts *facts) {
    MemoryFacts *plain = arena_copy(arena, facts, sizeof *plain);
    plain->promises = NULL;
    return plain;
}

void facts_keep_shared(MemoryFacts *facts, const MemoryFacts *other) {
    if (other->alias_type != facts->alias_type) facts->alias_type = NULL;
    if (!are_same_promises(facts->promises, other->promises)) facts->promises = NULL;
    facts->is_invariant &= other->is_invariant;
    facts->is_streaming &= other->is_streaming;
    if (other->living != facts->living)
        facts->living = hash_mix(facts->living, other->living) | LIVING_IS_KNOWN | LIVING_IS_REBORN;
}

const MemoryFacts *facts_set_apart(Arena *arena, const MemoryFacts *old, const LoopRecord *loop, Apartness apartness) {
    MemoryFacts *facts = arena_copy(arena, old, sizeof *facts);
    AccessPromises *promises = NEW(arena, AccessPromises);
    uint64_t domain = (uintptr_t)apartness.domain;
    if (facts->promises) *promises = *facts->promises;
    promises->loop = loop;
    /* Other accesses may share the old lists, so these must move before they grow. */
    promises->scopes.capacity = promises->scopes.count;
    promises->excluded.capacity = promises->excluded.count;
    PUSH(arena, promises->scopes, (AliasScope){domain + apartness.group + 1, domain});
    for (uint32_t rivals = apartness.rivals; rivals; rivals &= rivals - 1)
        PUSH(arena, promises->excluded, (AliasScope){domain + trailing_zeros(rivals) + 1, domain});
    facts->promises = promises;
    return facts;
}
