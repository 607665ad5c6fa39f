/* A unit test that includes this is the lindy command, with some of its steps replaced.
 *
 * After INTERCEPT(name), at the start of a line, calls of `name` from other files go to intercepted_name(), which
 * the test defines. It may call real_name(). The linker does this, so Lindy itself has no hook for it. */
#ifndef LINDY_TEST_INTERCEPT_H
#define LINDY_TEST_INTERCEPT_H

#define INTERCEPT(name)                                                                                                \
    __typeof__(name) real_##name __asm__("__real_" #name), intercepted_##name __asm__("__wrap_" #name)

int main(int argc, char **argv);

#endif
