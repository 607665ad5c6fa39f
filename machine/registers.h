/* machine/registers.h: classes of registers, and the units by which registers overlap. */
#ifndef LINDY_MACHINE_REGISTERS_H
#define LINDY_MACHINE_REGISTERS_H

#include "ir/ir.h"

typedef struct Target Target;

enum { MAX_BANKS = 4 };

/* For lists of registers. */
#define RUN4(first) (first), (first) + 1, (first) + 2, (first) + 3
#define RUN8(first) RUN4(first), RUN4((first) + 4)
#define RUN16(first) RUN8(first), RUN8((first) + 8)

typedef struct {
    const char *name;
    const uint8_t *registers; /* in order of preference, ended by 0 */
    uint8_t unit_count;
    uint8_t bank;    /* classes of one bank compete for the same units */
    uint8_t carrier; /* the class through which it reaches memory, or 0 if it has `load` and `store` */
    uint16_t spill_bytes;
    Opcode load, store; /* without these or a carrier, it is moved in halves */
} RegisterClass;

/* The register class that holds a legal type, or 0 if the type travels as two halves. */
unsigned target_class_of(const Target *target, Type type);
Reg register_part(const Target *target, Reg reg, Part part);

#define EACH_UNIT(name, target, reg)                                                                                   \
    for (unsigned name = (target)->registers[reg].first_unit, name##_end = name + (target)->registers[reg].unit_count; \
         name < name##_end; name++)

static inline bool units_have(const UnitSet *set, unsigned unit) { return set->words[unit / 64] >> unit % 64 & 1; }
static inline void units_put(UnitSet *set, unsigned unit) { set->words[unit / 64] |= UINT64_C(1) << unit % 64; }
void units_add(UnitSet *set, const Target *target, Reg reg);
bool units_touch(const UnitSet *set, const Target *target, Reg reg);
bool registers_overlap(const Target *target, Reg first, Reg second);
/* In allocated code: whether an input, or a result, overlaps the register. */
bool insn_reads_part_of(const Target *target, const Insn *insn, Reg reg);
bool insn_writes_part_of(const Target *target, const Insn *insn, Reg reg);
/* How many units of each bank the allocator may hand out. */
void target_bank_sizes(const Target *target, int sizes[MAX_BANKS]);
/* How many core registers a function may use without saving them. */
int count_unsaved_registers(const Target *target);
bool target_allocates(const Target *target, Reg reg);
/* Whether a class has a register that is not among these, which are given as in OperandInfo. */
bool class_has_other_than(const Target *target, unsigned register_class, uint32_t barred);
/* The units that a call may change. */
UnitSet target_call_clobbers(const Target *target);

#endif
