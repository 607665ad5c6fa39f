/* The lindy-profile command. */
#include "inspect/profile/views.h"
#include "inspect/reports.h"

#include <unistd.h>

enum { USUAL_ROWS = 15 };
enum {
    FLAG_HTML,
    FLAG_JSON,
    FLAG_CALLGRIND,
    FLAG_REPORT,
    FLAG_TOP,
    FLAG_DIFF,
    FLAG_FUNCTION,
    FLAG_FROM,
    FLAG_TO,
    FLAG_INSTRUCTIONS,
    FLAG_SECONDS,
    FLAG_ARGUMENT,
    FLAG_CPU,
    FLAG_EMULATOR
};

static const CommandFlag flags[] = {
    [FLAG_HTML] = {"html", "FILE", "write a page: a flame graph, the hot loops and the source"},
    [FLAG_JSON] = {"json", "FILE", "write JSON, which --diff, lindy-report and Lindy's -profile read"},
    [FLAG_CALLGRIND] = {"callgrind", "FILE", "write the callgrind format"},
    [FLAG_REPORT] = {"report", "PATH", "add to the page the advice of a loop report in JSON, or a folder of them"},
    [FLAG_TOP] = {"top", "N", "rows in each table (default 15)"},
    [FLAG_DIFF] = {"diff", "FILE", "compare with this earlier JSON; the input may be JSON too"},
    [FLAG_FUNCTION] = {"function", "NAME", "measure only this function and its callees; may be repeated"},
    [FLAG_FROM] = {"from", "NAME", "measure from each call of this function"},
    [FLAG_TO] = {"to", "NAME", "and until a call of this one"},
    [FLAG_INSTRUCTIONS] = {"instructions", "N", "stop after about so many, such as 100M"},
    [FLAG_SECONDS] = {"seconds", "N", "stop after so long (default 600)"},
    [FLAG_ARGUMENT] = {"argument", "WORD", "give the program an argument; may be repeated"},
    [FLAG_CPU] = {"cpu", "NAME", "the core to model, in place of the one that the program names"},
    [FLAG_EMULATOR] = {"emulator", "PATH", "the QEMU to run"},
    {0}};

static IndexVector functions_named(const Image *image, const char *name) {
    IndexVector found = image_find_functions(image, name);
    if (!found.count)
        fail(image->arena->diagnostics, "'%s' has no function '%s'; it may have been inlined", image->path, name);
    return found;
}

static const ImageFunction *mark_named(const Image *image, const char *name) {
    if (!name) return NULL;
    IndexVector found = functions_named(image, name);
    if (found.items[0] != LAST(found))
        fail(image->arena->diagnostics, "'%s' has several functions '%s'", image->path, name);
    return &image->functions.items[found.items[0]];
}

/* An output that takes standard output has it to itself. */
static bool prints_file(const Invocation *invocation) {
    for (unsigned flag = FLAG_HTML; flag <= FLAG_CALLGRIND; flag++)
        if (flag_text(invocation, flag) && !strcmp(flag_text(invocation, flag), "-")) return true;
    return false;
}

static Trial plan_trial(const Invocation *invocation, const Image *image) {
    Trial trial = {.cpu = flag_text(invocation, FLAG_CPU),
                   .emulator = flag_text(invocation, FLAG_EMULATOR),
                   .flags = invocation->passed,
                   .arguments = invocation->values[FLAG_ARGUMENT],
                   .from = mark_named(image, flag_text(invocation, FLAG_FROM)),
                   .to = mark_named(image, flag_text(invocation, FLAG_TO)),
                   .most_instructions = flag_number(invocation, FLAG_INSTRUCTIONS, 0),
                   .most_seconds = flag_number(invocation, FLAG_SECONDS, 0),
                   .output = prints_file(invocation) ? STDERR_FILENO : STDOUT_FILENO};
    EACH (name, invocation->values[FLAG_FUNCTION]) {
        IndexVector found = functions_named(image, name);
        EACH (index, found) PUSH(image->arena, trial.chosen, index);
    }
    return trial;
}

/* A loop that the compiler has described goes by the line where the source's starts. */
static const LoopRecord **attach_records(Arena *arena, Profile *profile, LoopRecordVector loops) {
    const LoopRecord **records = NEW_ARRAY(arena, const LoopRecord *, profile->loops.count);
    const uint32_t *matches = match_loops(arena, "lindy-profile", loops, profile);
    EACH (record, loops) {
        if (!matches[record_at]) continue;
        ProfileLoop *loop = &profile->loops.items[matches[record_at] - 1];
        records[matches[record_at] - 1] = record;
        if (loop->file && record->start.file && !strcmp(file_name_of(loop->file), file_name_of(record->start.file)))
            loop->line = record->start.line;
    }
    return records;
}

static void write_outputs(const Invocation *invocation, const Measurement *measurement,
                          const LoopRecord *const *records, uint32_t rows) {
    Arena *arena = invocation->arena;
    const char *html = flag_text(invocation, FLAG_HTML), *json = flag_text(invocation, FLAG_JSON),
               *callgrind = flag_text(invocation, FLAG_CALLGRIND);
    OutputVector outputs = {0};
    if (html) PUSH(arena, outputs, output_of(html, profile_as_page(measurement, records, rows)));
    if (json) PUSH(arena, outputs, output_of(json, profile_as_json(arena, &measurement->profile)));
    if (callgrind) PUSH(arena, outputs, output_of(callgrind, profile_as_callgrind(measurement)));
    write_files(arena, outputs);
}

static Profile read_profile(Arena *arena, const char *path) {
    return profile_from_json(arena, path, read_file(arena, path).bytes);
}

static int run_program(const Invocation *invocation, const Profile *earlier, uint32_t rows) {
    Arena *arena = invocation->arena;
    Image image = image_open(arena, invocation->files.items[0]);
    Words inputs = list_reports(arena, invocation->values[FLAG_REPORT]);
    LoopRecordVector reported = merge_reports(arena, inputs).loops;
    ADD_WORDS(arena, &inputs, image.path, flag_text(invocation, FLAG_DIFF));
    for (unsigned flag = FLAG_HTML; flag <= FLAG_CALLGRIND; flag++)
        EACH (input, inputs) protect_input(arena, input, flag_text(invocation, flag));
    Trial trial = plan_trial(invocation, &image);
    Outcome outcome = run_metered(&image, &trial);
    Measurement measurement = measure(&image, &outcome);
    const char *ending = outcome.ending ? escape_for_terminal(arena, outcome.ending) : "it ended";
    if (!measurement.sites.count) fail(arena->diagnostics, "nothing that was to be measured had run when %s", ending);
    const LoopRecord **records = attach_records(arena, &measurement.profile, reported);
    if (!prints_file(invocation))
        print_text(arena, earlier ? difference_as_text(arena, earlier, &measurement.profile, rows)
                                  : profile_as_text(arena, &measurement.profile, rows));
    write_outputs(invocation, &measurement, records, rows);
    if (outcome.has_failed) fail(arena->diagnostics, "the program did not end well: %s", ending);
    return 0;
}

static int profile(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    const char *input = invocation->files.items[0], *earlier_path = flag_text(invocation, FLAG_DIFF);
    uint32_t rows = MIN(flag_number(invocation, FLAG_TOP, USUAL_ROWS), UINT32_MAX);
    if (invocation->files.count > 1)
        fail(arena->diagnostics, "more than one input: '%s' and '%s'; --argument gives the program a word", input,
             invocation->files.items[1]);
    if (!earlier_path) return run_program(invocation, NULL, rows);
    Profile earlier = read_profile(arena, earlier_path);
    if (word_after(read_file(arena, input).bytes, "\177ELF")) return run_program(invocation, &earlier, rows);
    for (unsigned flag = 0; flags[flag].name; flag++)
        if (flag != FLAG_DIFF && flag != FLAG_TOP && invocation->values[flag].count)
            fail(arena->diagnostics, "--%s needs a program to run, and '%s' is none", flags[flag].name, input);
    Profile later = read_profile(arena, input);
    print_text(arena, difference_as_text(arena, &earlier, &later, rows));
    return 0;
}

int main(int count, char **arguments) {
    static const char usage[] = "PROGRAM.elf [-- QEMU's flags]\n\nRuns a program for Hexagon or Cortex-M under QEMU, "
                                "and says where its modelled cycles go.";
    return run_command(&(Command){"lindy-profile", usage, flags, profile, true}, count, arguments);
}
