/* A word or a halfword that is put together from neighbouring bytes is loaded whole. */
#include "machine/target.h"
#include "opt/pack/packer.h"
#include "support/sort.h"

enum { MOST_BYTES = 8 };

/* An addend that is a loaded byte, shifted. */
typedef struct {
    Addend *addend;
    Element element;
    int64_t shift;
} Byte;

typedef struct {
    Byte items[MOST_BYTES];
    uint32_t count;
} Bytes;

static bool match_byte(const Packer *packer, Addend *addend, Byte *out) {
    Reg reg = addend->value;
    const Insn *shift = private_def(packer, reg, OP_SHL);
    *out = (Byte){.addend = addend};
    if (shift && reg_is_constant(packer->function, insn_input(shift, 1), &out->shift)) reg = insn_input(shift, 0);
    return !addend->is_negative && (uint64_t)out->shift <= 24 && private_def(packer, reg, OP_LOAD_U8) &&
           match_element(packer, reg, &out->element);
}

static const Byte *neighbour(const Bytes *bytes, const Byte *first, int distance, int64_t shift) {
    for (const Byte *byte = bytes->items; byte < bytes->items + bytes->count; byte++)
        if (byte->addend && byte->shift == shift && lies_at(&byte->element, &first->element, distance)) return byte;
    return NULL;
}

/* Each byte lies `step` bits above the one before it in memory. */
static bool join_from(Packer *packer, Bytes *bytes, const Byte *first, int size, int step) {
    const Byte *found[4];
    Element elements[4];
    for (int at = 0; at < size; at++) {
        if (!(found[at] = neighbour(bytes, first, at, first->shift + step * at))) return false;
        elements[at] = found[at]->element;
    }
    Insn *last = meeting_point(packer, elements, size);
    if (!last) return false;
    Builder builder = builder_before(packer->function, last);
    Reg whole = build_joint_load(packer, elements, size);
    whole = step < 0 ? build_unary(&builder, OP_BSWAP, whole) : build_with(&builder, OP_SHL, whole, first->shift);
    for (int at = 0; at < size; at++) {
        *found[at]->addend = (Addend){.value = at ? 0 : placed_before(packer, whole, last)};
        bytes->items[found[at] - bytes->items].addend = NULL;
    }
    return true;
}

/* Of three bytes, the first two are joined, whose address is at hand. */
static int lowest_first(const void *first, const void *second) {
    const Byte *one = first, *other = second;
    return one->shift != other->shift ? COMPARE(one->shift, other->shift) : COMPARE(one->addend, other->addend);
}

bool pack_words(Packer *packer) {
    static const struct {
        int size, step;
    } shapes[] = {{4, 8}, {4, -8}, {2, 8}};
    if (!packer->function->machine->allows_unaligned || sum_type(packer) != TYPE_I32) return false;
    Bytes bytes;
    bytes.count = 0;
    EACH_POINTER (addend, packer->addends)
        bytes.count += bytes.count < MOST_BYTES && match_byte(packer, addend, &bytes.items[bytes.count]);
    qsort(bytes.items, bytes.count, sizeof *bytes.items, lowest_first);
    bool changed = false;
    for (size_t at = 0; at < COUNT_OF(shapes); at++)
        for (const Byte *byte = bytes.items; byte < bytes.items + bytes.count; byte++)
            changed |= byte->addend && join_from(packer, &bytes, byte, shapes[at].size, shapes[at].step);
    return changed;
}
