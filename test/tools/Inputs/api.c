/* Checks liblindy's contract through the shared library. The arguments are IR files for the threads to compile. */
#include <lindy/lindy.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(2)))
#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define HEXAGON "-mtriple=hexagon-unknown-elf"

enum { THREADS = 4, ROUNDS = 5, MOST_FILES = 4, MOST_BYTES = 1 << 20 };

static const char add[] = "define i32 @add(i32 %a, i32 %b) { %sum = add i32 %a, %b  ret i32 %sum }";
/* LLVM's assembler treats this pseudo-instruction as a fatal error. */
static const char fatal[] = "module asm \"v0 = hi(v1:0)\"";

static LindyResult *compile_text(const char *text, const char *const *flags) {
    return lindy_compile("text.ll", text, strlen(text), flags);
}

static bool holds(const LindyResult *result, LindyOutput output, const char *text) {
    return strstr(lindy_output(result, output, NULL), text) != NULL;
}

static bool is_empty(const LindyResult *result, LindyOutput output) {
    size_t size = 1;
    return !*lindy_output(result, output, &size) && !size;
}

static void check_failure(LindyResult *result, const char *message) {
    CHECK(!lindy_succeeded(result) && holds(result, LINDY_DIAGNOSTICS, message));
    CHECK(is_empty(result, LINDY_CODE) && is_empty(result, LINDY_LOOP_REPORT) && is_empty(result, LINDY_REMARKS));
    lindy_free(result);
}

static void check_failures(void) {
    check_failure(compile_text(add, NULL), "text.ll: error: the module names no target");
    check_failure(compile_text(add, FLAGS("-frobnicate")), "unknown flag '-frobnicate'");
    check_failure(compile_text(add, FLAGS("--help")), "only the lindy command");
    check_failure(compile_text("define x", FLAGS(HEXAGON, "-loop-report")), "text.ll:1:8: error:");
    check_failure(lindy_compile(NULL, "\177ELF", 4, NULL), "<input>: error: this is an ELF object");
    check_failure(compile_text(fatal, FLAGS(HEXAGON, "-mattr=+hvxv67,+hvx-length128b", "-filetype=obj")),
                  "text.ll: error: ");
}

static void check_outputs(void) {
    /* Only `size` bytes count, and no zero need follow them. */
    char unended[sizeof add];
    memcpy(unended, add, sizeof add);
    unended[sizeof add - 1] = '?';
    LindyResult *result = lindy_compile("add.ll", unended, sizeof add - 1, FLAGS(HEXAGON, "-o", "never-written"));
    CHECK(lindy_succeeded(result) && holds(result, LINDY_CODE, "add:") && !fopen("never-written", "r"));
    CHECK(is_empty(result, LINDY_DIAGNOSTICS) && is_empty(result, LINDY_REMARKS) && is_empty(result, (LindyOutput)99));
    lindy_free(result);

    result = lindy_compile(NULL, NULL, 0, FLAGS(HEXAGON, "-filetype=null", "-time-passes"));
    CHECK(lindy_succeeded(result) && is_empty(result, LINDY_CODE) && holds(result, LINDY_DIAGNOSTICS, "total"));
    lindy_free(result);
    result = compile_text(add, FLAGS(HEXAGON, "-validate"));
    CHECK(lindy_succeeded(result) && holds(result, LINDY_DIAGNOSTICS, "validated 1 of 1 functions"));
    lindy_free(result);
    lindy_free(NULL);
}

static struct {
    char bytes[MOST_BYTES];
    size_t size;
} files[MOST_FILES];
static int file_count;

static LindyResult *compile_file(int index) {
    return lindy_compile("file", files[index].bytes, files[index].size,
                         FLAGS("-filetype=obj", "-loop-report=json", "-pass-remarks=.*", "-pass-remarks-output=-"));
}

static void check_same(LindyResult *result, const LindyResult *expected) {
    for (int output = LINDY_CODE; output <= LINDY_REMARKS; output++) {
        size_t size, expected_size;
        const char *bytes = lindy_output(result, (LindyOutput)output, &size);
        const char *expected_bytes = lindy_output(expected, (LindyOutput)output, &expected_size);
        CHECK(size && size == expected_size && !memcmp(bytes, expected_bytes, size));
    }
    lindy_free(result);
}

/* The first round's results are kept for later, so that the threads also race for the library's first use. */
static void *work(void *first_results) {
    for (int index = 0; index < file_count; index++) ((LindyResult **)first_results)[index] = compile_file(index);
    for (int round = 0; round < ROUNDS; round++) {
        check_failures();
        for (int index = 0; index < file_count; index++)
            check_same(compile_file(index), ((LindyResult **)first_results)[index]);
    }
    return NULL;
}

static void check_threads(void) {
    pthread_t threads[THREADS];
    LindyResult *results[THREADS][MOST_FILES];
    for (int at = 0; at < THREADS; at++) CHECK(!pthread_create(&threads[at], NULL, work, results[at]));
    for (int at = 0; at < THREADS; at++) CHECK(!pthread_join(threads[at], NULL));
    for (int index = 0; index < file_count; index++) {
        LindyResult *alone = compile_file(index);
        CHECK(lindy_succeeded(alone) && holds(alone, LINDY_CODE, "\177ELF") && holds(alone, LINDY_REMARKS, "--- !"));
        for (int at = 0; at < THREADS; at++) check_same(results[at][index], alone);
        lindy_free(alone);
    }
}

int main(int argc, char **argv) {
    CHECK(argc > 1 && argc <= MOST_FILES + 1);
    for (; file_count < argc - 1; file_count++) {
        FILE *file = fopen(argv[file_count + 1], "rb");
        CHECK(file);
        files[file_count].size = fread(files[file_count].bytes, 1, MOST_BYTES, file);
        fclose(file);
    }
    check_threads();
    check_outputs();
    printf("lindy %s\n", lindy_version());
    return 0;
}
