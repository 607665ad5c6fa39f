// With -emulated-tls, each variable is found through a description of its size, alignment and first value.
// RUN: %run %s --levels 0:0,2:2 --variant=-emulated-tls --variant='-emulated-tls -data-sections'
#include "program.h"

typedef struct {
    uint32_t size, align;
    char *place;
    const void *first_value;
} Description;

static _Alignas(64) char pool[256];
static int used;

void *__emutls_get_address(Description *variable) {
    if (variable->place) return variable->place;
    variable->place = pool + 64 * used++;
    if (variable->size > 64 || variable->align > 64) abort();
    if (variable->first_value) memcpy(variable->place, variable->first_value, variable->size);
    return variable->place;
}

_Thread_local volatile int seven = 7, zero;
static _Thread_local const char *volatile names[3] = {"one", "two"};

int main(void) {
    zero += seven++;
    __asm__ volatile("" ::: "memory");
    return !(zero == 7 && seven == 8 && names[1][1] == 'w' && !names[2] && *(volatile int *)&used == 3);
}
