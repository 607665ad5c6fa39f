#include "emit/dwarf/entries.h"

#include "support/bits.h"
#include "support/map.h"

Entry *entry_create(Arena *arena, unsigned tag, Entry *parent) {
    Entry *entry = NEW(arena, Entry);
    *entry = (Entry){.arena = arena, .tag = tag};
    if (parent) entry_adopt(parent, entry);
    return entry;
}

void entry_adopt(Entry *parent, Entry *child) {
    child->parent = parent;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
}

void entry_flag(Entry *entry, unsigned name) { entry_number(entry, name, DW_FORM_flag_present, 0); }

void entry_number(Entry *entry, unsigned name, unsigned form, uint64_t number) {
    PUSH(entry->arena, entry->attributes, (Attribute){name, form, .number = number});
}

void entry_reference(Entry *entry, unsigned name, const Entry *other) {
    PUSH(entry->arena, entry->attributes, (Attribute){name, DW_FORM_ref4, .entry = other});
}

void entry_address(Entry *entry, unsigned name, unsigned form, Address address) {
    PUSH(entry->arena, entry->attributes,
         (Attribute){name, form, .address = arena_copy(entry->arena, &address, sizeof address)});
}

void entry_expression(Entry *entry, unsigned name, const Stream *expression) {
    Stream *copy = NEW(entry->arena, Stream);
    copy->arena = entry->arena;
    put_stream(copy, expression);
    PUSH(entry->arena, entry->attributes, (Attribute){name, DW_FORM_exprloc, .expression = copy});
}

typedef struct {
    uint32_t offset;
    const Entry *entry;
} ForwardReference;

typedef struct {
    Stream *unit, *abbreviations;
    Map codes;                      /* by the hash of a shape */
    VECTOR(const Entry *) examples; /* of each code, less 1 */
    VECTOR(ForwardReference) references;
} Encoder;

static bool have_one_shape(const Entry *first, const Entry *second) {
    if (first->tag != second->tag || !first->first_child != !second->first_child ||
        first->attributes.count != second->attributes.count)
        return false;
    EACH (one, first->attributes)
        if (one.name != second->attributes.items[one_at].name || one.form != second->attributes.items[one_at].form)
            return false;
    return true;
}

static void put_abbreviation(Stream *out, const Entry *entry, uint32_t code) {
    put_unsigned(out, code);
    put_unsigned(out, entry->tag);
    put_byte(out, entry->first_child != NULL);
    EACH (attribute, entry->attributes) put_unsigned(out, attribute.name), put_unsigned(out, attribute.form);
    put_fixed(out, 0, 2);
}

static uint32_t code_of(Encoder *encoder, const Entry *entry) {
    uint64_t key = key_of_pair(entry->tag, !entry->first_child), *code;
    EACH (attribute, entry->attributes) key = hash_mix(key, key_of_pair(attribute.name, attribute.form));
    while (*(code = map_at(entry->arena, &encoder->codes, key++)))
        if (have_one_shape(entry, encoder->examples.items[*code - 1])) return *code;
    PUSH(entry->arena, encoder->examples, entry);
    put_abbreviation(encoder->abbreviations, entry, *code = encoder->examples.count);
    return *code;
}

static void put_attribute(Encoder *encoder, Attribute attribute) {
    Stream *out = encoder->unit;
    switch (attribute.form) {
    case DW_FORM_flag_present: break;
    case DW_FORM_flag: put_byte(out, true); break;
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_udata: put_unsigned(out, attribute.number); break;
    case DW_FORM_sdata: put_signed(out, (int64_t)attribute.number); break;
    case DW_FORM_ref4:
        PUSH(out->arena, encoder->references, (ForwardReference){out->bytes.count, attribute.entry});
        put_fixed(out, 0, 4);
        break;
    case DW_FORM_block:
    case DW_FORM_exprloc:
        put_unsigned(out, attribute.expression->bytes.count);
        put_stream(out, attribute.expression);
        break;
    default:
        if (attribute.address->symbol) put_address(out, *attribute.address);
        else put_fixed(out, attribute.address->addend, 4);
    }
}

/* Before version 4 there are fewer forms, and in version 2 a member's offset is an expression. */
static void use_older_form(Arena *arena, Attribute *attribute, unsigned version) {
    static const uint8_t older[] = {
        [DW_FORM_flag_present] = DW_FORM_flag, [DW_FORM_exprloc] = DW_FORM_block, [DW_FORM_sec_offset] = DW_FORM_data4};
    if (attribute->form < COUNT_OF(older) && older[attribute->form]) attribute->form = older[attribute->form];
    if (version > 2 || attribute->name != DW_AT_data_member_location || attribute->form != DW_FORM_udata) return;
    Stream *sum = NEW(arena, Stream);
    sum->arena = arena;
    put_byte(sum, DW_OP_plus_uconst), put_unsigned(sum, attribute->number);
    attribute->form = DW_FORM_block, attribute->expression = sum;
}

/* In the order of encoding. A zero closes each list of children. */
static Entry *next_entry(Stream *out, Entry *entry) {
    if (entry->first_child) return entry->first_child;
    for (; !entry->next && entry->parent; entry = entry->parent) put_byte(out, 0);
    return entry->next;
}

void entries_encode(Entry *root, unsigned version, Stream *unit, Stream *abbreviations) {
    Encoder encoder = {.unit = unit, .abbreviations = abbreviations};
    for (Entry *entry = root; entry; entry = next_entry(unit, entry)) {
        entry->offset = unit->bytes.count;
        if (version < 4)
            EACH_POINTER (attribute, entry->attributes) use_older_form(entry->arena, attribute, version);
        put_unsigned(unit, code_of(&encoder, entry));
        EACH (attribute, entry->attributes) put_attribute(&encoder, attribute);
    }
    put_byte(abbreviations, 0);
    EACH (reference, encoder.references) patch_word(unit, reference.offset, reference.entry->offset);
}
