/* ir/groups.h: disjoint groups of registers.
 *
 * They are held in an array by register: each has a partner that is nearer to its group's leader, or 0. */
#ifndef LINDY_IR_GROUPS_H
#define LINDY_IR_GROUPS_H

#include "ir/ir.h"

static inline Reg leader_of(Reg *partners, Reg reg) {
    for (Reg partner; (partner = partners[reg]); reg = partner)
        if (partners[partner]) partners[reg] = partners[partner];
    return reg;
}

/* Puts the register's group in that of `leader`, unless that is 0. Returns the leader of both. */
static inline Reg join_groups(Reg *partners, Reg leader, Reg reg) {
    Reg own = leader_of(partners, reg);
    if (!leader || leader == own) return own;
    return partners[own] = leader;
}

#endif
