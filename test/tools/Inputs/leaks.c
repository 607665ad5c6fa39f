/* Compiles 1,000 times, in every way that can end well or badly, for LeakSanitizer to judge. The arguments are IR files. */
#include <lindy/lindy.h>
#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { COMPILES = 1000, MOST_BYTES = 1 << 20 };

static const char *const flag_sets[][4] = {
    {"-filetype=obj"},
    {"-O0"},
    {"-j", "2", "-filetype=obj"},
    {"-loop-report=html", "-pass-remarks-output=unused"},
    {"-time-passes", "-relocation-model=pic"},
    {"-mattr=+unheard-of"},
    {"-frobnicate"},
};

/* Each is added to a module that is good so far. */
static const char *const endings[] = {
    "",
    "",
    "",
    "",
    "",
    "",
    "define",
    "@wide = global i9999 0",
    "define i32 @invalid() { %a = add i32 %a, 1  ret i32 %a }",
    "define void @unsupported(x86_fp80 %a) { ret void }",
    "define void @misspelt() { call void asm sideeffect \"nonsense\", \"\"()  ret void }",
};

int main(int argc, char **argv) {
    static char text[MOST_BYTES];
    unsigned successes = 0;
    for (unsigned at = 0; at < COMPILES; at++) {
        FILE *file = fopen(argv[1 + at % (argc - 1)], "rb");
        if (!file) return 2;
        size_t size = fread(text, 1, sizeof text / 2, file);
        fclose(file);
        size += snprintf(text + size, sizeof text - size, "%s", endings[at % COUNT_OF(endings)]);
        LindyResult *result = lindy_compile("leaks.ll", text, size, flag_sets[at % COUNT_OF(flag_sets)]);
        successes += lindy_succeeded(result);
        lindy_free(result);
    }
    printf("%u succeeded\n", successes);
    return 0;
}
