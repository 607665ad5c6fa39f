#include "check/validate/memory.h"

#include "analysis/alias.h"
#include "check/validate/llvm_bridge.h"
#include "check/validate/place.h"

enum { LAST_PAGE_BYTES = 4096, LARGEST_ALLOCA = 1 << 14, GUARD_BYTE = 0xa5 };

/* What accesses with like facts have done since the last event. */
typedef struct Visit {
    MemoryFacts facts;
    uint32_t read, written;
    struct Visit *next;
} Visit;

/* Each mask has a bit for each byte. */
struct Granule {
    uint32_t address;
    uint32_t known[SIDE_COUNT], stored[SIDE_COUNT];
    uint32_t shared;   /* all but the code's own part of the stack */
    uint32_t constant; /* nothing may change these */
    uint32_t changed;  /* something has */
    uint32_t era, turn, visited_at;
    bool is_on_stack, is_touched, is_listed;
    Visit *visits;
    uint32_t origins[GRANULE / 2];
    uint8_t bytes[SIDE_COUNT][GRANULE], doubts[GRANULE];
};

#define EACH_BIT(name, mask)                                                                                           \
    for (uint32_t name##_left = (mask), name; name##_left && (name = trailing_zeros(name##_left), true);               \
         name##_left &= name##_left - 1)

static Granule *create_granule(Memory *memory, uint32_t address) {
    Granule *granule = NEW(memory->arena, Granule);
    granule->address = address;
    granule->era = memory->era;
    granule->is_on_stack = is_on_stack(memory->addresses, address);
    granule->shared = granule->is_on_stack ? 0 : UINT32_MAX;
    if (granule->is_on_stack)
        EACH (local, memory->addresses->locals) granule->shared |= bytes_within(address, local);
    granule->constant = constant_bytes(memory->addresses, address, granule->bytes[SOURCE], &granule->is_touched);
    granule->known[SOURCE] = granule->known[CODE] = granule->constant;
    if (granule->constant) memcpy(granule->bytes[CODE], granule->bytes[SOURCE], GRANULE);
    return granule;
}

static uint32_t shared_bytes(const Memory *memory, const Granule *granule) {
    if (!granule->is_on_stack) return UINT32_MAX;
    AddressRange allocas = {memory->stack_top, memory->addresses->stack_pointer + memory->addresses->outgoing_size};
    return granule->shared | bytes_within(granule->address, allocas);
}

static void forget(const Memory *memory, Granule *granule) {
    uint32_t lost = shared_bytes(memory, granule) & ~granule->constant;
    granule->changed |= lost & granule->known[SOURCE];
    granule->known[SOURCE] &= ~lost, granule->known[CODE] &= ~lost;
    granule->era = memory->era;
    granule->turn++;
}

static Granule *granule_of(Memory *memory, Side side, uint32_t address) {
    Granule *granule = memory->latest[side];
    address &= -GRANULE;
    if (!granule || granule->address != address) {
        uint64_t *entry = map_at(memory->arena, &memory->granules, address + 1);
        if (!*entry) *entry = (uintptr_t)create_granule(memory, address);
        granule = memory->latest[side] = (Granule *)(uintptr_t)*entry;
    }
    if (granule->era != memory->era && !granule->is_on_stack) forget(memory, granule);
    return granule;
}

/* The part of an access that lies in one granule. */
typedef struct {
    Granule *granule;
    uint32_t done, start, count, mask;
} Chunk;

static inline Chunk chunk_of(Memory *memory, Side side, uint32_t address, uint32_t count, uint32_t done) {
    if (done == count) return (Chunk){0};
    uint32_t start = (address + done) % GRANULE, taken = MIN(count - done, GRANULE - start);
    return (Chunk){granule_of(memory, side, address + done), done, start, taken, (uint32_t)low_mask(taken) << start};
}

#define EACH_CHUNK(name, memory, side, address, bytes)                                                                 \
    for (Chunk name = chunk_of(memory, side, address, bytes, 0); name.granule;                                         \
         name = chunk_of(memory, side, address, bytes, name.done + name.count))

/* ---- What the source must not do ---- */

static bool have_same_promises(const MemoryFacts *first, const MemoryFacts *second) {
    return first->object_kind == second->object_kind && first->object == second->object &&
           first->living == second->living && first->alias_type == second->alias_type &&
           first->promises == second->promises;
}

static MemoryFacts without_offset(const MemoryFacts *facts) {
    MemoryFacts loose = *facts;
    loose.has_offset = false;
    return loose;
}

static bool breaks_promise(const Visit *earlier, const MemoryFacts *facts, uint32_t mask, bool stores) {
    if (!(mask & (earlier->written | (stores ? earlier->read : 0)))) return false;
    MemoryFacts loose = without_offset(facts);
    return !facts_may_alias(&earlier->facts, &loose) ||
           (!stores && facts->promises && facts_let_overtake(&loose, &earlier->facts, facts->promises->loop));
}

/* No access moves past an event, so older ones do not matter. */
static void visit(Memory *memory, Granule *granule, const MemoryFacts *facts, uint32_t mask, bool stores) {
    if (granule->visited_at != memory->events) granule->visits = NULL;
    granule->visited_at = memory->events;
    Visit *own = NULL;
    for (Visit *earlier = granule->visits; earlier; earlier = earlier->next) {
        if (breaks_promise(earlier, facts, mask, stores))
            end_undefined(memory->ending, "accesses overlap that are promised not to");
        if (have_same_promises(&earlier->facts, facts)) own = earlier;
    }
    if (!own) {
        own = arena_take(memory->arena, sizeof *own);
        *own = (Visit){.facts = without_offset(facts), .next = granule->visits};
        granule->visits = own;
    }
    *(stores ? &own->written : &own->read) |= mask;
}

static void check_source(Memory *memory, const MemoryFacts *facts, const Chunk *chunk, bool stores) {
    Granule *granule = chunk->granule;
    bool is_volatile = facts && facts->is_volatile, is_invariant = facts && facts->is_invariant;
    if (is_volatile ? chunk->done && !granule->address : granule->address >= -(uint32_t)LAST_PAGE_BYTES)
        end_undefined(memory->ending, "its addresses wrap round");
    if (chunk->mask & ~shared_bytes(memory, granule)) end_undefined(memory->ending, "it reaches into its frame");
    if (chunk->mask & (stores ? granule->constant : is_invariant ? granule->changed : 0))
        end_undefined(memory->ending, "it writes to constant memory");
    granule->is_touched = true;
    if (facts && !is_invariant) visit(memory, granule, facts, chunk->mask, stores);
}

/* ---- Volatile accesses. One that the source repeats may read something new. ---- */

/* A piece of such an access could not be told from this one. */
static bool follows_divisible(const Memory *memory, VolatileAccess made) {
    enum { LOOK_BACK = 64 };
    for (uint32_t back = MIN(memory->volatiles.count, LOOK_BACK); back; back--) {
        const VolatileAccess *earlier = &memory->volatiles.items[memory->volatiles.count - back];
        if (earlier->is_divisible && made.address - earlier->address < earlier->count) return true;
    }
    return false;
}

static void note_volatile(Memory *memory, Access *access, VolatileAccess made, uint8_t *bytes) {
    made.is_divisible = !access->is_scalar || !is_power_of_two(made.count) ||
                        made.count > MIN(access->facts->align, 8) || follows_divisible(memory, made);
    /* A dynamic alloca may be gone by the time that the code follows. */
    made.is_divisible |= !(granule_of(memory, SOURCE, made.address)->shared >> made.address % GRANULE & 1);
    bool repeats = false;
    for (uint32_t back = MIN(memory->volatiles.count, 4); back; back--)
        repeats |= memory->volatiles.items[memory->volatiles.count - back].address == made.address;
    if (repeats && !made.is_divisible && !made.is_store && !is_on_stack(memory->addresses, made.address)) {
        Input input = {INPUT_MEMORY, made.address,       ~memory->volatile_turn++,
                       access->type, access->is_pointer, access->site};
        if (access->type) access->origin = choose_input(memory->chooser, input, true, bytes);
    }
    if (!made.is_divisible) memcpy(&made.value, bytes, made.count);
    PUSH(memory->arena, memory->volatiles, made);
}

static const VolatileAccess *next_volatile(Memory *memory) {
    for (; memory->volatiles_matched < memory->volatiles.count; memory->volatiles_matched++)
        if (!memory->volatiles.items[memory->volatiles_matched].is_divisible)
            return &memory->volatiles.items[memory->volatiles_matched];
    return NULL;
}

static void match_volatile(Memory *memory, VolatileAccess made, uint8_t *bytes) {
    const Granule *granule = granule_of(memory, CODE, made.address);
    if (!(shared_bytes(memory, granule) >> made.address % GRANULE & 1)) return;
    const VolatileAccess *wanted = next_volatile(memory);
    if (wanted && wanted->address == made.address && wanted->count == made.count && wanted->is_store == made.is_store) {
        if (made.is_store && !wanted->is_doubtful && memcmp(bytes, &wanted->value, made.count) != 0)
            END_DIFFERENT(memory->ending, "a volatile store to %#x has the wrong value", made.address);
        if (!made.is_store && !wanted->is_doubtful) memcpy(bytes, &wanted->value, made.count);
        memory->volatiles_matched++;
        return;
    }
    enum { LARGEST_BLOCK = 128 };
    EACH_REVERSED (whole, memory->volatiles)
        if (whole.is_divisible && made.address / LARGEST_BLOCK - whole.address / LARGEST_BLOCK <=
                                      (whole.count + LARGEST_BLOCK) / LARGEST_BLOCK)
            return;
    END_DIFFERENT(memory->ending, "the code makes a volatile access of %u bytes at %#x, and the source does not",
                  made.count, made.address);
}

static void follow_volatile(Memory *memory, Access *access, VolatileAccess made, uint8_t *bytes) {
    if (access->facts->is_guard) {
        if (!made.is_store && !is_on_stack(memory->addresses, made.address)) memset(bytes, GUARD_BYTE, made.count);
    } else if (access->side == SOURCE) {
        note_volatile(memory, access, made, bytes);
    } else {
        match_volatile(memory, made, bytes);
    }
}

/* ---- Accesses ---- */

static void fill(Memory *memory, Access *access, uint32_t address, Chunk chunk) {
    Granule *granule = chunk.granule;
    uint32_t missing = chunk.mask & ~granule->known[access->side], origin = 0, word = 0, word_at = GRANULE;
    uint8_t lane[WIDEST_INTEGER / 8];
    Input input = {INPUT_MEMORY, address, granule->turn, access->type, access->is_pointer, access->site};
    if (access->type) origin = choose_input(memory->chooser, input, access->is_scalar, lane);
    EACH_BIT (at, missing) {
        if (!access->type && word_at != at / 4)
            word_at = at / 4, word = choose_word(memory->chooser, granule->address + 4 * word_at, granule->turn);
        uint8_t byte = access->type ? lane[granule->address + at - address] : (uint8_t)(word >> at % 4 * 8);
        if (!(granule->known[SOURCE] >> at & 1))
            granule->bytes[SOURCE][at] = byte, granule->doubts[at] = 0, granule->origins[at / 2] = origin;
        if (!(granule->known[CODE] >> at & 1)) granule->bytes[CODE][at] = byte;
    }
    granule->known[SOURCE] |= missing, granule->known[CODE] |= missing;
}

/* The code finds addresses through the linker's tables, and the stack's guard, by loads of its own. */
static void note_code_read(Memory *memory, const MemoryFacts *facts, Granule *granule) {
    if (granule->is_touched || granule->is_listed || granule->is_on_stack) return;
    if (facts && (facts->is_guard || (facts->is_invariant && !facts->object_kind))) return;
    granule->is_listed = true;
    PUSH(memory->arena, memory->unread, granule);
}

static inline void get_chunk(Memory *memory, Access *access, uint32_t address, Chunk chunk, uint8_t *bytes,
                             uint8_t *doubts) {
    if (chunk.mask & ~chunk.granule->known[access->side]) fill(memory, access, address, chunk);
    move_bytes(bytes + chunk.done, chunk.granule->bytes[access->side] + chunk.start, chunk.count);
    if (access->side == SOURCE) move_bytes(doubts + chunk.done, chunk.granule->doubts + chunk.start, chunk.count);
    else memset(doubts + chunk.done, false, chunk.count);
}

void memory_read(Memory *memory, Access *access, uint32_t address, uint32_t count, uint8_t *bytes, uint8_t *doubts) {
    EACH_CHUNK (chunk, memory, access->side, address, count) {
        Granule *granule = chunk.granule;
        if (access->side == SOURCE) check_source(memory, access->facts, &chunk, false);
        else note_code_read(memory, access->facts, granule);
        get_chunk(memory, access, address, chunk, bytes, doubts);
        if (access->facts && access->facts->is_invariant) granule->constant |= chunk.mask & ~granule->changed;
        if (!chunk.done) access->origin = granule->origins[chunk.start / 2];
    }
    if (access->facts && access->facts->is_volatile)
        follow_volatile(memory, access, (VolatileAccess){address, count, .is_doubtful = any_is_set(doubts, count)},
                        bytes);
}

static inline void set_chunk(Side side, Chunk chunk, const uint8_t *bytes, const uint8_t *doubts) {
    if (side == SOURCE) move_bytes(chunk.granule->doubts + chunk.start, doubts + chunk.done, chunk.count);
    move_bytes(chunk.granule->bytes[side] + chunk.start, bytes + chunk.done, chunk.count);
    chunk.granule->known[side] |= chunk.mask;
}

void memory_write(Memory *memory, Access *access, uint32_t address, uint32_t count, const uint8_t *bytes,
                  const uint8_t *doubts) {
    EACH_CHUNK (chunk, memory, access->side, address, count) {
        Granule *granule = chunk.granule;
        if (access->side == SOURCE) {
            check_source(memory, access->facts, &chunk, true);
            granule->origins[chunk.start / 2] = access->origin;
            granule->changed |= chunk.mask;
        }
        if (!granule->stored[SOURCE] && !granule->stored[CODE]) PUSH(memory->arena, memory->stored, granule);
        granule->stored[access->side] |= chunk.mask;
        set_chunk(access->side, chunk, bytes, doubts);
    }
    if (access->facts && access->facts->is_volatile)
        follow_volatile(memory, access,
                        (VolatileAccess){address, count, true, .is_doubtful = any_is_set(doubts, count)},
                        (uint8_t *)bytes);
}

void memory_get(Memory *memory, Side side, uint32_t address, uint32_t count, uint8_t *bytes, uint8_t *doubts) {
    EACH_CHUNK (chunk, memory, side, address, count)
        get_chunk(memory, &(Access){.side = side}, address, chunk, bytes, doubts);
}

void memory_set(Memory *memory, Side side, uint32_t address, uint32_t count, const uint8_t *bytes,
                const uint8_t *doubts) {
    EACH_CHUNK (chunk, memory, side, address, count) set_chunk(side, chunk, bytes, doubts);
}

void memory_move_stack(Memory *memory, uint32_t top) {
    uint32_t gained = top < memory->stack_top ? memory->stack_top - top : 0;
    if (gained > LARGEST_ALLOCA || top < memory->addresses->stack.start + LARGEST_ALLOCA ||
        top > memory->addresses->stack_pointer + memory->addresses->outgoing_size)
        end_undefined(memory->ending, "it takes too much stack");
    memory->stack_top = top;
    EACH_CHUNK (chunk, memory, SOURCE, top, gained) {
        chunk.granule->known[SOURCE] |= chunk.mask;
        memset(chunk.granule->doubts + chunk.start, true, chunk.count);
    }
}

/* ---- Events ---- */

/* A store of the value that is there already could still race with another thread's. */
static void compare_granule(Memory *memory, Granule *granule) {
    uint32_t stray = granule->is_on_stack ? 0 : granule->stored[CODE] & ~granule->stored[SOURCE];
    if (stray)
        END_DIFFERENT(memory->ending, "the code writes to %#x, and the source does not",
                      granule->address + trailing_zeros(stray));
    uint32_t stored = (granule->stored[SOURCE] | granule->stored[CODE]) & shared_bytes(memory, granule);
    EACH_BIT (at, stored & granule->known[SOURCE]) {
        if (granule->doubts[at]) continue;
        if (!(granule->known[CODE] >> at & 1))
            END_DIFFERENT(memory->ending, "the source writes to %#x, and the code does not", granule->address + at);
        if (granule->bytes[SOURCE][at] != granule->bytes[CODE][at])
            END_DIFFERENT(memory->ending, "the byte at %#x is %#x, and should be %#x", granule->address + at,
                          granule->bytes[CODE][at], granule->bytes[SOURCE][at]);
    }
}

void memory_compare(Memory *memory, bool has_frame) {
    const VolatileAccess *missed = next_volatile(memory);
    if (missed)
        END_DIFFERENT(memory->ending, "the code lacks a volatile access of %u bytes at %#x", missed->count,
                      missed->address);
    EACH (granule, memory->stored) {
        if (has_frame || !granule->is_on_stack) compare_granule(memory, granule);
        granule->stored[SOURCE] = granule->stored[CODE] = 0;
    }
    memory->stored.count = memory->volatiles.count = memory->volatiles_matched = 0;
    memory->events++;
}

static bool touches_any(Memory *memory, uint32_t address, uint32_t bytes) {
    for (uint32_t at = 0; at < bytes; at += GRANULE)
        if (granule_of(memory, CODE, address + at)->is_touched) return true;
    return false;
}

void memory_compare_reads(Memory *memory, uint32_t block_bytes) {
    EACH (granule, memory->unread) {
        bool is_between =
            touches_any(memory, granule->address - GRANULE, 1) && touches_any(memory, granule->address + GRANULE, 1);
        if (!is_between && !touches_any(memory, granule->address & -MAX(block_bytes, GRANULE), block_bytes))
            END_DIFFERENT(memory->ending, "the code reads near %#x, and the source does not", granule->address);
    }
}

void memory_forget_near(Memory *memory, uint32_t address) {
    if (!map_get(&memory->granules, (address & -GRANULE) + 1)) return;
    forget(memory, granule_of(memory, SOURCE, address));
}
