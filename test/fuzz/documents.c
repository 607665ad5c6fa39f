/* The targets that read JSON. What is accepted is shown in every way that the commands have. */
#include "inspect/profile/views.h"
#include "inspect/reports.h"
#include "test/fuzz/fuzz.h"

void fuzz_report(Compilation *compilation, Bytes input) {
    Arena *arena = &compilation->module_arena;
    ReportSubject subject = report_from_json(arena, "report.json", input.bytes);
    report_as_text(arena, &subject);
    report_as_html(arena, &subject);
    Text json = report_as_json(arena, &subject);
    PUSH(arena, json, '\0');
    EXPECT(compilation, report_from_json(arena, "again.json", json.items).loops.count == subject.loops.count);
}

void fuzz_profile(Compilation *compilation, Bytes input) {
    Arena *arena = &compilation->module_arena;
    Profile profile = profile_from_json(arena, "profile.json", input.bytes),
            empty = {.program = "", .cpu = profile.cpu};
    difference_as_text(arena, &empty, &profile, 2);
    difference_as_text(arena, &profile, &empty, 2);
    difference_as_text(arena, &profile, &profile, 2);
    LoopRecord *loop = &(LoopRecord){.function = "f", .branch = 1, .branch_count = 1};
    EXPECT(compilation, *match_loops(arena, "fuzz", (LoopRecordVector){&loop, 1, 1}, &profile) <= profile.loops.count);
}

size_t replace_json_value(char *bytes, size_t size, size_t room, unsigned seed) {
    static const char *const values[] = {"0",    "1",    "2",     "7",    "65536",  "4294967295", "4e18", "0.001",
                                         "null", "true", "false", "\"\"", "\"<&\"", "[]",         "{}",   "[{}]"};
    const char *value = values[seed % COUNT_OF(values)];
    size_t start = size ? seed / COUNT_OF(values) % size : 0, length = strlen(value);
    const char *colon = memchr(bytes + start, ':', size - start);
    start = colon ? (size_t)(colon + 1 - bytes) : size;
    size_t end = start;
    for (int depth = 0; end < size && (depth || !strchr(",}", bytes[end])); end++)
        depth += (bytes[end] == '[' || bytes[end] == '{') - (bytes[end] == ']' || bytes[end] == '}');
    if (size - (end - start) + length > room) return size;
    memmove(bytes + start + length, bytes + end, size - end);
    memcpy(bytes + start, value, length); // NOLINT(bugprone-not-null-terminated-result)
    return size - (end - start) + length;
}
