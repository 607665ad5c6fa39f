/* The lindy-report command: merges loop reports, and ranks their loops by a profile. */
#include "inspect/reports.h"
#include "report/source_loops.h"

enum { FLAG_FUNCTION, FLAG_PROFILE, FLAG_HTML, FLAG_JSON };

static const CommandFlag flags[] = {
    [FLAG_FUNCTION] = {"function", "REGEX", "only the functions whose names match"},
    [FLAG_PROFILE] = {"profile", "FILE", "rank by the cycles that lindy-profile --json wrote"},
    [FLAG_HTML] = {"html", "FILE", "write a page there, in place of the text"},
    [FLAG_JSON] = {"json", "FILE", "write the merged JSON there, in place of the text"},
    {0}};

static void weigh_by_profile(Arena *arena, ReportSubject *subject, const char *path) {
    Profile profile = profile_from_json(arena, path, read_file(arena, path).bytes);
    const uint32_t *matches = match_loops(arena, "lindy-report", subject->loops, &profile);
    EACH (loop, subject->loops)
        loop->weight = matches[loop_at] ? (float)profile.loops.items[matches[loop_at] - 1].cost.cycles : 0;
    subject->is_measured = true;
}

static int report(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    const char *profile = flag_text(invocation, FLAG_PROFILE), *html = flag_text(invocation, FLAG_HTML),
               *json = flag_text(invocation, FLAG_JSON);
    Words inputs = list_reports(arena, invocation->files);
    ReportSubject subject = merge_reports(arena, inputs);
    if (profile) weigh_by_profile(arena, &subject, profile);
    PUSH(arena, inputs, profile);
    EACH (input, inputs) protect_input(arena, input, html), protect_input(arena, input, json);
    subject.loops = loops_of_functions(arena, subject.loops, flag_text(invocation, FLAG_FUNCTION));
    OutputVector outputs = {0};
    if (html) PUSH(arena, outputs, output_of(html, report_as_html(arena, &subject)));
    if (json) PUSH(arena, outputs, output_of(json, report_as_json(arena, &subject)));
    if (!outputs.count) PUSH(arena, outputs, output_of("-", report_as_text(arena, &subject)));
    write_files(arena, outputs);
    return 0;
}

int main(int count, char **arguments) {
    static const char usage[] =
        "REPORT.json|FOLDER...\n\nMerges the loop reports that Lindy's -loop-report-output wrote. Cycles are modelled.";
    return run_command(&(Command){"lindy-report", usage, flags, report, false}, count, arguments);
}
