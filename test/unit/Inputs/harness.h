/* What the unit tests share: compiling a little IR up to a pass, breaking it, and seeing a checker refuse it. */
#ifndef LINDY_TEST_HARNESS_H
#define LINDY_TEST_HARNESS_H

#include "driver/compile.h"
#include "machine/target.h"
#include "targets/targets.h"

typedef struct {
    const char *name;
    void (*spoil)(Function *function);
    const char *source;  /* a module that defines @subject */
    const char *message; /* part of the refusal */
    const char *target;  /* or NULL for every one */
} Breakage;
#define NAMED(function) #function, function

typedef struct {
    const char *last_pass;
    void (*prepare)(Function *function); /* may be NULL */
    void (*check)(Function *function);
} Stage;

/* The check must accept each source as compiled, and refuse it once spoilt. Returns how many did not go so. */
unsigned try_breakages(Stage stage, const Breakage *breakages, size_t count);

/* Starts the compilation, and takes @subject through `last_pass`. Exits if that fails. */
Function *compile_subject(Compilation *compilation, const Target *target, const char *source, const char *last_pass);

/* Fails, for the code lacks the shape that a test needs. */
_Noreturn void lacks(const Function *function, const char *what);

/* The first that passes the test, which must exist: in the function, or in a block from `start` on. */
typedef bool InsnTest(const Insn *insn);
Insn *find_insn(const Function *function, InsnTest *test);
Insn *find_from(const Function *function, Insn *start, InsnTest *test);
Insn *find_opcode(const Function *function, Opcode op);

bool is_load(const Insn *insn);
bool is_store(const Insn *insn);
/* It has one result and two register inputs, which differ. */
bool is_binary(const Insn *insn);
/* It has a guard, and is no branch. */
bool is_predicated(const Insn *insn);

/* A register class other than that of words. */
unsigned other_class(const Function *function);

/* Takes an instruction out, and leaves the rest of its packet together. */
void drop(Insn *insn);
/* Puts an instruction right after another: in a packet of its own, or in the other's. */
void place_after(Insn *insn, Insn *other);
void place_beside(Insn *insn, Insn *other);

/* Sources that several tests use. */
extern const char difference_source[], chase_source[], guarded_store_source[], call_source[], scale_loop_source[];

#endif
