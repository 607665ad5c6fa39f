#include "check/validate/addresses.h"

#include "machine/target.h"

#define FIRST_TABLE 0x01000000u
#define FIRST_OF_LAYER 0x08000000u
#define FIRST_OF_MODULE 0x10000000u
#define STACK_TOP 0xe35b0000u /* no round number, which an input might be */
enum { GAP = 4096, LINE = 256, MEBIBYTE = 1 << 20, LARGEST_OBJECT = 16 * MEBIBYTE, LARGEST_FRAME = 256 * MEBIBYTE };

/* ---- The module ---- */

static int by_address(const void *first, const void *second) {
    const Object *one = first, *other = second;
    return COMPARE(key_of_pair(one->address, one->symbol), key_of_pair(other->address, other->symbol));
}

/* Data is no more aligned than it must be. Labels lie four bytes apart, as their stubs do. */
static uint32_t take_room(uint32_t *next, const Symbol *symbol, const Variable *variable, uint64_t size) {
    bool is_code = symbol->is_function || (symbol->is_defined && !variable);
    uint32_t align = MAX(symbol->align, is_code ? LABEL_STUB_BYTES : 1);
    if (*next >= FIRST_CHOSEN_ADDRESS) *next = FIRST_OF_MODULE;
    uint32_t address = is_code ? align_up(*next, align) : align_up(*next, MAX(align, LINE)) + GAP;
    if (!is_code) address = align_up(address + !symbol->cluster * symbol->align, align);
    *next = address + (is_code ? LABEL_STUB_BYTES : MIN(size, LARGEST_OBJECT) + GAP);
    return address;
}

static uint32_t aliased_address(const Atlas *atlas, const Module *module, SymbolId id) {
    const Symbol *symbol = module_symbol(module, id);
    if (!symbol->aliasee || symbol->is_resolver) return atlas->addresses[id];
    return aliased_address(atlas, module, symbol->aliasee) + (uint32_t)symbol->alias_offset;
}

const Atlas *atlas_create(Arena *arena, const Module *module) {
    uint32_t count = module->symbols.count, next = FIRST_OF_MODULE;
    Atlas *atlas = NEW(arena, Atlas);
    atlas->addresses = NEW_ARRAY(arena, uint32_t, count);
    const Variable **variables = NEW_ARRAY(arena, const Variable *, count);
    Map cluster_sizes = {0}, cluster_starts = {0};
    EACH_POINTER (variable, module->variables) {
        const Symbol *symbol = module_symbol(module, variable->symbol);
        uint64_t *size = map_at(arena, &cluster_sizes, symbol->cluster);
        *size = MAX(*size, symbol->position + variable->size);
        variables[variable->symbol] = variable;
    }
    for (SymbolId id = 1; id < count; id++) {
        const Symbol *symbol = module_symbol(module, id);
        uint64_t size = variables[id] ? variables[id]->size : 0,
                 *start = map_at(arena, &cluster_starts, symbol->cluster);
        if (!symbol->cluster || !*start)
            *start = take_room(&next, symbol, variables[id],
                               symbol->cluster ? map_get(&cluster_sizes, symbol->cluster) : size);
        atlas->addresses[id] = *start + (symbol->cluster ? symbol->position : 0);
        PUSH(arena, atlas->objects, (Object){atlas->addresses[id], MIN(size, LARGEST_OBJECT), id, variables[id]});
    }
    for (SymbolId id = 1; id < count; id++) atlas->addresses[id] = aliased_address(atlas, module, id);
    SORT(atlas->objects, by_address);
    return atlas;
}

/* How many objects start before the address. */
static uint32_t count_before(const Atlas *atlas, uint32_t address) {
    uint32_t low = 0, high = atlas->objects.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (atlas->objects.items[middle].address < address) low = middle + 1;
        else high = middle;
    }
    return low;
}

static uint32_t address_of_symbol(const Addresses *addresses, SymbolId id) {
    SymbolId first = addresses->module->first_own;
    return id < first ? addresses->atlas->addresses[id] : FIRST_OF_LAYER + (id - first) * LINE;
}

uint32_t address_of_operand(const Addresses *addresses, const Operand *operand) {
    uint32_t start = operand->kind == OPERAND_SYMBOL  ? address_of_symbol(addresses, operand->index)
                     : operand->kind == OPERAND_TABLE ? FIRST_TABLE + operand->index * addresses->table_bytes
                                                      : addresses->slots.items[operand->index];
    return start + (uint32_t)operand->value;
}

SymbolId symbol_at(const Addresses *addresses, uint32_t address) {
    const Module *module = addresses->module;
    if (address - FIRST_OF_LAYER < module->symbols.count * LINE)
        return address % LINE ? 0 : module->first_own + (address - FIRST_OF_LAYER) / LINE;
    uint32_t at = count_before(addresses->atlas, address);
    const Object *objects = addresses->atlas->objects.items;
    return at < addresses->atlas->objects.count && objects[at].address == address ? objects[at].symbol : 0;
}

/* ---- Constant data ---- */

static void copy_piece(const Addresses *addresses, const DataPiece *piece, uint32_t start, uint32_t granule,
                       uint8_t *bytes) {
    uint64_t value = piece->addend;
    if (!piece->bytes)
        value += address_of_symbol(addresses, piece->symbol) - (uint64_t)address_of_symbol(addresses, piece->minus);
    for (uint32_t at = 0; at < GRANULE; at++) {
        uint32_t offset = granule + at - start;
        if (offset < piece->size)
            bytes[at] = piece->bytes ? piece->bytes[offset] : (uint8_t)(value >> 8 * (offset % 8));
    }
}

static uint32_t object_bytes(const Addresses *addresses, Object object, uint32_t granule, uint8_t *bytes,
                             bool *exists) {
    uint32_t within = bytes_within(granule, (AddressRange){object.address, object.address + object.size});
    *exists |= within != 0;
    if (!within || !module_symbol(addresses->module, object.symbol)->is_constant) return 0;
    const DataPiece *pieces = object.variable->pieces.items;
    uint32_t low = 0, high = object.variable->pieces.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (object.address + pieces[middle].offset + pieces[middle].size <= granule) low = middle + 1;
        else high = middle;
    }
    for (; low < object.variable->pieces.count && object.address + pieces[low].offset < granule + GRANULE; low++)
        copy_piece(addresses, &pieces[low], object.address + pieces[low].offset, granule, bytes);
    return within;
}

/* An entry of a table gives its own address, which the jump turns back into its number. */
static uint32_t table_bytes(const Addresses *addresses, uint32_t granule, uint8_t *bytes) {
    for (uint32_t at = 0; at < GRANULE; at += 4) {
        uint32_t entry = granule + at;
        if (has_relative_tables(addresses->module)) entry = (entry - FIRST_TABLE) % addresses->table_bytes;
        memcpy(bytes + at, &entry, sizeof entry);
    }
    return UINT32_MAX;
}

uint32_t constant_bytes(const Addresses *addresses, uint32_t granule, uint8_t *bytes, bool *exists) {
    uint32_t known = 0;
    if (granule < FIRST_TABLE || granule >= FIRST_CHOSEN_ADDRESS) return 0;
    if (granule < FIRST_OF_LAYER) return *exists = true, table_bytes(addresses, granule, bytes);
    if (granule < FIRST_OF_MODULE)
        EACH_POINTER (variable, addresses->module->variables) {
            Object object = {address_of_symbol(addresses, variable->symbol), variable->size, variable->symbol,
                             variable};
            known |= object_bytes(addresses, object, granule, bytes, exists);
        }
    for (uint32_t at = count_before(addresses->atlas, granule + GRANULE); at-- > 0;) {
        Object object = addresses->atlas->objects.items[at];
        known |= object_bytes(addresses, object, granule, bytes, exists);
        if (object.size && object.address <= granule) break;
        if (object.address + GAP < granule) break;
    }
    return known;
}

/* ---- The function ---- */

/* A slot that the final code never names still needs bytes of its own. */
static void lay_out_slots(Addresses *addresses, const Function *source, const Function *code) {
    uint32_t spare = addresses->spare_arguments + MEBIBYTE;
    EACH (slot, code->frame.slots) {
        uint32_t address = addresses->stack_pointer + slot.offset;
        if (slot.kind == SLOT_INCOMING) address = addresses->entry_pointer;
        else if (slot.kind != SLOT_OUTGOING && !slot.is_placed)
            address = align_up(spare, slot.align), spare = address + MIN(slot.size, MEBIBYTE);
        PUSH(code->arena, addresses->slots, address);
        if (slot_at < source->frame.slots.count)
            PUSH(code->arena, addresses->locals, (AddressRange){address, address + slot.size});
    }
    addresses->stack = (AddressRange){(addresses->stack_pointer - MEBIBYTE) & -LINE, align_up(spare, LINE)};
}

static bool points_at_arguments(const Function *source) {
    for (uint32_t at = 0; at < source->signature.named_count; at++)
        if (source->signature.arguments[at].is_byval) return true;
    return source->signature.is_variadic;
}

const char *addresses_lay_out(Addresses *addresses, const Function *source, const Function *code, uint32_t incoming) {
    const Frame *frame = &code->frame;
    if (frame->size > LARGEST_FRAME || incoming > MEBIBYTE / 2 || frame->outgoing_size > MEBIBYTE ||
        source->signature.result_layout.size > MEBIBYTE)
        return "its frame or its arguments are too large";
    addresses->module = code->module;
    addresses->entry_pointer = STACK_TOP - (incoming ? 0 : target_of(code)->stack_align);
    addresses->stack_pointer = (addresses->entry_pointer - frame->size) & -MAX(frame->align, 1);
    addresses->frame_pointer = addresses->entry_pointer - frame->argument_save_size - 8;
    addresses->outgoing_size = frame->outgoing_size;
    addresses->result_buffer = STACK_TOP + MEBIBYTE;
    addresses->spare_arguments = STACK_TOP + 2 * MEBIBYTE;
    lay_out_slots(addresses, source, code);
    if (points_at_arguments(source))
        PUSH(code->arena, addresses->locals,
             (AddressRange){addresses->entry_pointer - frame->argument_save_size,
                            addresses->entry_pointer + incoming + GAP * source->signature.is_variadic});
    addresses->table_bytes = LINE;
    EACH (block, code->blocks)
        EACH_TERMINATOR (jump, block)
            if (has_data_table(jump))
                addresses->table_bytes = MAX(addresses->table_bytes, align_up(4 * jump->count, LINE));
    return (uint64_t)addresses->table_bytes * code->table_count > FIRST_OF_LAYER - FIRST_TABLE
               ? "its jump tables are too large"
               : NULL;
}
