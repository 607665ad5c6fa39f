// Two objects define the same inline variables, and the linker drops one copy. Both must reach the one that it keeps.
// DEFINE: %{model} = static
// DEFINE: %{clang} = %clang_thumb -std=c++17 -fno-exceptions -O2 -fPIC %s
// DEFINE: %{lindy} = %thumb -relocation-model=%{model} -filetype=obj
// DEFINE: %{check} = %{clang} -DFIRST | %{lindy} -o %t.first.o && %{clang} | %{lindy} -o %t.second.o && \
// DEFINE:     %link_picolibc %t.first.o %t.second.o %S/Inputs/threads.c -o %t && %qemu_thumb %t
// RUN: %{check}
// REDEFINE: %{model} = pic
// RUN: %{check}

inline thread_local int own = 3;
inline int shared = 4;

void add(int amount);

#ifdef FIRST
void add(int amount) { own += amount, shared += 2 * amount; }
#else
extern "C" void switch_thread(int number, int is_new);
extern "C" void exit(int status);

int main() {
    switch_thread(0, 1);
    add(10);
    exit(own != 13 || shared != 24);
}
#endif
