#include "board.h"
#include "vault.h"

static float done;

static void note_progress(float share) { done = share; }

int application(void) {
    uint32_t signature = vault_sign("lindy", 5, note_progress);
    print(signature == 0 || done != 1 ? "not signed\n" : "signed, and told of the progress\n");
    uint32_t stolen = vault_sign((const void *)0x10020000, 4, note_progress);
    print(stolen ? "the vault read its own key\n" : "the vault refuses to read secure memory\n");
    return !signature || stolen;
}
