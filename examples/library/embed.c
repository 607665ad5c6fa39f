/* Compiles a loop in memory, and prints its assembly and its loop report. An argument chooses another triple. */
#include <lindy/lindy.h>
#include <stdio.h>

static const char module[] = "define i32 @sum(ptr %values, i32 %count) {\n"
                             "entry:\n"
                             "  br label %loop\n"
                             "loop:\n"
                             "  %at = phi i32 [0, %entry], [%next, %loop]\n"
                             "  %sum = phi i32 [0, %entry], [%total, %loop]\n"
                             "  %address = getelementptr i32, ptr %values, i32 %at\n"
                             "  %value = load i32, ptr %address\n"
                             "  %total = add i32 %sum, %value\n"
                             "  %next = add nuw i32 %at, 1\n"
                             "  %done = icmp eq i32 %next, %count\n"
                             "  br i1 %done, label %exit, label %loop\n"
                             "exit:\n"
                             "  ret i32 %total\n"
                             "}\n";

int main(int argc, char **argv) {
    const char *flags[] = {"-mtriple", argc > 1 ? argv[1] : "hexagon-unknown-elf", "-loop-report", NULL};
    LindyResult *result = lindy_compile("sum.ll", module, sizeof module - 1, flags);
    bool succeeded = lindy_succeeded(result);
    fputs(lindy_output(result, LINDY_DIAGNOSTICS, NULL), stderr);
    if (succeeded)
        printf("lindy %s\n%s\n%s", lindy_version(), lindy_output(result, LINDY_CODE, NULL),
               lindy_output(result, LINDY_LOOP_REPORT, NULL));
    lindy_free(result);
    return !succeeded;
}
