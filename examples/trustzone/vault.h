/* What the non-secure image may ask of the secure one. */
#ifndef VAULT_H
#define VAULT_H

#include <stdint.h>

/* A checksum of the bytes under the secret key, or 0 if they are not the caller's to read. `progress` hears of each byte. */
uint32_t vault_sign(const void *bytes, uint32_t count, void (*progress)(float share));

#endif
