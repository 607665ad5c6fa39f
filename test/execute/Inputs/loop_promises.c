/* Calls the functions of loop_promises.ll. A wrong one prints its place in the list. */
#include "program.h"

typedef void Kernel(uint32_t *to, const uint32_t *from, int count);
Kernel scope_of_one_trip, scope_of_folded_loop, scope_of_loop_folded_late, folded_parallel_loop, shared_header,
    store_outside_group, group_of_other_loop;

enum { TRIPS = 12 };

int main(void) {
    Kernel *const kernels[] = {scope_of_one_trip, scope_of_folded_loop, scope_of_loop_folded_late, folded_parallel_loop,
                               shared_header,     store_outside_group,  group_of_other_loop};
    int failed = 0;
    for (int which = 0; which < COUNT(kernels); which++) {
        uint32_t words[TRIPS + 1] = {3}, expected = 3;
        kernels[which](words + 1, words, TRIPS);
        for (int trip = 0; trip < TRIPS; trip++) expected = expected * expected * expected + 2;
        if (words[TRIPS] == expected) continue;
        print_hex(which);
        failed = 1;
    }
    return failed;
}
