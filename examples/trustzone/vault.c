#include "vault.h"

#include <arm_cmse.h>

typedef void __attribute__((cmse_nonsecure_call)) Progress(float share);

static volatile uint32_t key = 0x5ec2e7;

__attribute__((cmse_nonsecure_entry)) uint32_t vault_sign(const void *bytes, uint32_t count,
                                                          void (*progress)(float share)) {
    const uint8_t *checked = cmse_check_address_range((void *)bytes, count, CMSE_NONSECURE | CMSE_MPU_READ);
    if (!checked) return 0;
    uint32_t sum = key;
    for (uint32_t at = 0; at < count; at++) {
        sum = (sum ^ checked[at]) * 0x01000193;
        ((Progress *)progress)((float)(at + 1) / (float)count);
    }
    return sum;
}
