/* check/packet_index.h: which packets of a block may write each location, in the value checker's sense of that word.
 *
 * A demand that goes round a loop once for each phi of a chain would otherwise pass every packet each time. */
#ifndef LINDY_CHECK_PACKET_INDEX_H
#define LINDY_CHECK_PACKET_INDEX_H

#include "ir/ir.h"
#include "support/map.h"

typedef struct {
    VECTOR(const Insn *) starts; /* of the packets, which are numbered from 1 */
    Map writers;                 /* an IndexVector of ascending numbers for each location */
    IndexVector exits;           /* calls and the like, which may write any */
} PacketIndex;

/* It lives in the function's scratch. */
PacketIndex *index_packets(const Function *function, const Block *block);
/* The last packet before number `end` that may write the location, or 0. */
uint32_t last_writer(const PacketIndex *index, uint32_t location, uint32_t end);

#endif
