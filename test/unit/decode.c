/* The disassembler's check of what is written, on instructions that QEMU would run. */
#include "emit/mc/mc.h"
#include "machine/target.h"
#include "targets/targets.h"

#include <stdio.h>

#define REGISTER(text) {.kind = MC_REGISTER, .name = (text)}
#define NUMBER(number) {.kind = MC_IMMEDIATE, .value = (number)}
#define ALWAYS NUMBER(14), REGISTER(NULL)

static void write_run(const char *triple, const char *cpu, const McInsn *insns, uint32_t count) {
    McSubtarget *subtarget = mc_subtarget_create(target_find(triple)->backend, triple, cpu, "");
    McEmitter *emitter = mc_emitter_create(subtarget, MC_OBJECT, "decode", &(McOptions){0});
    mc_instructions(emitter, subtarget, insns, count, 0);
    puts(mc_error(emitter).text ? mc_error(emitter).text : "taken");
    mc_emitter_destroy(emitter);
    mc_subtarget_destroy(subtarget);
}

static void store_pair(const char *second) {
    McInsn store = {
        "t2STRD_PRE", 7, {REGISTER("R12"), REGISTER("R2"), REGISTER(second), REGISTER("R12"), NUMBER(8), ALWAYS}};
    write_run("thumbv8.1m.main-none-eabi", "cortex-m55", &store, 1);
}

static void add_twice(const char *second) {
    McInsn packet[] = {{"A2_add", 3, {REGISTER("R20"), REGISTER("R21"), REGISTER("R22")}},
                       {"A2_add", 3, {REGISTER(second), REGISTER("R22"), REGISTER("R23")}}};
    write_run("hexagon-unknown-elf", "hexagonv67", packet, 2);
}

int main(void) {
    store_pair("R3");
    store_pair("R12");
    add_twice("R24");
    add_twice("R20");
    return 0;
}
