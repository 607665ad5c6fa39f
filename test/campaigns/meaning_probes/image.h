/* What test/unit/probe_meanings.c and the program under QEMU agree on.
 *
 * The image is the registers that probes use and some memory. A case is a probe's number and three lists of runs of the
 * image: what to set before it, what it should change, and what it may leave as it likes. Each run is two halfwords, its
 * offset and its length, and then its bytes, but for the last list. A length of 0 ends a list. */
#ifndef LINDY_TEST_IMAGE_H
#define LINDY_TEST_IMAGE_H

#define IMAGE_ADDRESS 0x69000000
#define IMAGE_MEMORY_BYTES 1024
#define IMAGE_WORDS 1024
#define IMAGE_CONDITIONS (IMAGE_WORDS + 128)
#define IMAGE_CONTROLS (IMAGE_CONDITIONS + 16)
#define IMAGE_STICKY (IMAGE_CONTROLS + 12)
#define IMAGE_MASKS 1280
#define IMAGE_VECTORS (IMAGE_MASKS + 4 * 128)
#define IMAGE_BYTES (IMAGE_VECTORS + 8 * 128)

#define LAST_PROBE 0xffff

#endif
