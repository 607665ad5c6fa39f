/* check/validate/passage.h: where the bits of arguments and results travel.
 *
 * Both sides are compared where the convention puts their values, so the source needs no lowering. A run whose calls are
 * not lowered yet moves its values there, and back, by itself. */
#ifndef LINDY_CHECK_VALIDATE_PASSAGE_H
#define LINDY_CHECK_VALIDATE_PASSAGE_H

#include "check/validate/run.h"

/* Some bits of one value. What follows them, up to `room` bits, is their extension or else anything. */
typedef struct {
    uint32_t value, from; /* its number, and the first of its bytes */
    uint32_t bits, room;
    Extension extension;
    bool is_copy;      /* the bytes are those that the value points at */
    uint32_t align;    /* that such a pointer must have */
    bool is_in_memory; /* `at` counts from the stack pointer, or from a result's buffer; else it is a register's home */
    uint32_t at;
} Slice;
typedef VECTOR(Slice) SliceVector;
typedef VECTOR(Type) TypeVector;

typedef struct {
    SliceVector arguments, results;
    bool has_buffer; /* the results go through memory, which the first word points at */
    uint32_t stack_size, used_words;
    const char *obstacle; /* or NULL */
} Passage;

Passage passage_for(const Function *function, const Signature *signature, TypeVector arguments, TypeVector results);
/* Of a call; or of the function itself, for any other instruction. Requires: the run's calls are not lowered. */
const Passage *passage_of(Run *run, const Insn *insn);

/* The places of a transfer's values. They last for the trial. */
Place *argument_places(Run *run, const Insn *insn);
Place *result_places(Run *run, const Insn *insn);

/* Where a call's stack arguments start, and the first word of its arguments. */
uint32_t outgoing_base(Run *run, const Insn *call);
uint32_t first_word(Run *run);

/* `base` is where the slices that are in memory count from. `owner` is the run that has the values. */
void slices_send(Run *to, SliceVector slices, uint32_t base, Run *owner, const Place *values);
void slices_receive(Run *run, SliceVector slices, uint32_t base, const Place *values);
/* Ends the trial with a difference unless the code has put the source's values there. */
void slices_compare(Run *code, SliceVector slices, uint32_t base, Run *source, const Place *values, const char *noun);

/* What a run does for itself, as far as its stage needs it. */
void pass_own_values(Run *run, const Event *event);
void take_own_results(Run *run, const Insn *call);
/* `has_values` is set if the parameters are in their registers already. */
void take_own_parameters(Run *run, bool has_values);
void receive_fixed(Run *run, const Insn *insn);
void start_argument_list(Run *run, const Insn *insn);

#endif
