/* A profile as one page, which needs no script and no other file. */
#include "inspect/profile/views.h"
#include "report/facts.h"
#include "report/html.h"
#include "report/source_files.h"
#include "support/sort.h"

enum { DEEPEST_FLAME = 48, MOST_SITES = 120, CONTEXT_LINES = 2, MOST_LINES = 400, LONGEST_LINE = 240 };
#define LEAST_SHARE 0.001

static const char style[] =
    "nav { display: flex; gap: 1.2rem; margin: .6rem 0; }\n"
    ".flame { margin: .5rem 0; } .flame, .callees { display: flex; }\n"
    ".call { min-width: 0; }\n"
    ".call > a { display: block; margin: 0 1px 1px 0; overflow: hidden; border-radius: 3px; background: hsl(var(--hue) "
    "75% var(--bar));\n"
    "  color: var(--ink); font: 12px/1.9 ui-monospace, monospace; white-space: nowrap; text-indent: .4em; "
    "text-overflow: ellipsis; text-decoration: none; }\n"
    ".call > a:hover { outline: 2px solid var(--link); }\n"
    ":root { --bar: 78%; } @media (prefers-color-scheme: dark) { :root { --bar: 27%; } }\n"
    ".listing { width: 100%; } .listing td { border: 0; padding-block: 0; } .listing .code { white-space: pre-wrap; "
    "width: 60%; }\n"
    ".listing .gap td { height: .5rem; border-top: 1px dashed var(--rule); } tr:target { background: var(--shade); }\n"
    ".bar { display: flex; height: .8em; margin-top: .35em; min-width: 8rem; }\n"
    ".bar i, .legend i { background: hsl(var(--hue) 65% 52%); } .legend i { display: inline-block; width: .8em; "
    "height: .8em; margin-right: .35em; }\n"
    "@media print { .bar, .call { print-color-adjust: exact; } }\n";

/* Of issuing, and then of each cause of stalls. */
static const unsigned hues[STALL_KINDS + 1] = {210, 25, 300, 55, 0, 150};

typedef struct {
    Writer writer;
    Arena *arena;
    const Measurement *measurement;
    const Profile *profile;
    SourceFiles sources;
    Map shown_lines;        /* by file and line: 1 + its index in the profile */
    uint32_t *hottest_line; /* of each function, in the same way */
    IndexVector *sites_by_loop;
} Page;

static const char *safe(const Page *page, const char *raw) { return escape_for_html(page->arena, raw); }
static uint64_t key_of_line(const char *file, uint32_t line) { return hash_mix((uintptr_t)file << 16, line); }
static const char *share(const Page *page, uint64_t cycles) {
    return share_text(page->arena, (double)cycles, (double)page->profile->cost.cycles);
}
static bool is_notable(const Page *page, uint64_t cycles) {
    return cycles && (double)cycles >= LEAST_SHARE * (double)page->profile->cost.cycles;
}

static void choose_lines(Page *page) {
    const Profile *profile = page->profile;
    EACH (line, profile->lines)
        if (line_at < MOST_LINES && is_notable(page, line.cost.cycles))
            *map_at(page->arena, &page->shown_lines, key_of_line(line.file, line.line)) = line_at + 1;
    page->hottest_line = NEW_ARRAY(page->arena, uint32_t, profile->functions.count);
    EACH (site, page->measurement->sites) {
        uint32_t number = map_get(&page->shown_lines, key_of_line(site.file, site.line)),
                 *hottest = &page->hottest_line[site.function];
        if (number && (!*hottest || number < *hottest)) *hottest = number;
    }
}

/* ---- The flame graph ---- */

static void put_callees(Page *page, const IndexVector *callees, uint32_t parent, uint32_t depth) {
    const Profile *profile = page->profile;
    EACH (index, callees[parent]) {
        ProfileCall call = profile->calls.items[index];
        const char *title = safe(page, profile->functions.items[call.function].title);
        uint32_t line = page->hottest_line[call.function];
        put(&page->writer,
            "<div class=\"call\" style=\"width:%.3f%%\"><a%s style=\"--hue:%u\" title=\"%s: %s cycles, %s\">%s</a><div "
            "class=\"callees\">",
            100.0 * (double)call.total_cycles / (double)profile->calls.items[parent].total_cycles,
            line ? arena_format(page->arena, " href=\"#line%u\"", line) : "", 5 + (unsigned)(hash_string(title) % 45),
            title, number_text(page->arena, call.total_cycles), share(page, call.total_cycles), title);
        if (depth < DEEPEST_FLAME) put_callees(page, callees, index, depth + 1);
        put(&page->writer, "</div></div>\n");
    }
}

static void put_flames(Page *page) {
    IndexVector *callees = NEW_ARRAY(page->arena, IndexVector, page->profile->calls.count);
    EACH (call, page->profile->calls)
        if (call_at && is_notable(page, call.total_cycles)) PUSH(page->arena, callees[call.parent], call_at);
    put(&page->writer, "<h3>Calls, from the top down</h3>\n<div class=\"flame\">\n");
    put_callees(page, callees, 0, 1);
    put(&page->writer, "</div>\n");
}

/* ---- Bars ---- */

static void put_legend(Page *page) {
    put(&page->writer, "<div class=\"legend\">");
    for (unsigned at = 0; at <= STALL_KINDS; at++)
        put(&page->writer, "<small><i style=\"--hue:%u\"></i>%s</small>", hues[at],
            at ? stall_names[at - 1] : "issuing");
    put(&page->writer, "</div>\n");
}

static void put_bar(Page *page, Cost cost, uint64_t longest) {
    uint64_t issuing = cost.cycles;
    for (Stall cause = 0; cause < STALL_KINDS; cause++) issuing -= MIN(cost.stalls[cause], issuing);
    put(&page->writer, "<td><div class=\"bar\">");
    for (unsigned at = 0; at <= STALL_KINDS; at++) {
        uint64_t cycles = at ? cost.stalls[at - 1] : issuing;
        if (cycles)
            put(&page->writer, "<i style=\"--hue:%u;width:%.2f%%\" title=\"%s: %s\"></i>", hues[at],
                100.0 * (double)cycles / (double)MAX(longest, 1), at ? stall_names[at - 1] : "issuing",
                number_text(page->arena, cycles));
    }
    put(&page->writer, "</div></td>");
}

/* ---- Loops ---- */

/* LLVM puts each member of a packet on a line, and parts a duplex by a vertical tab. */
static const char *assembly_at(Page *page, uint32_t address) {
    Text text = {0};
    for (const char *rest = llvm_instruction_text(address); *rest;) {
        size_t length = strcspn(rest, "\n\v");
        const char *member = instruction_text(page->arena, arena_format(page->arena, "%.*s", (int)length, rest));
        if (*member && !word_after(member, "immext"))
            text_append(page->arena, &text, arena_format(page->arena, "%s%s", text.count ? "; " : "", member));
        rest += length + !!rest[length];
    }
    return arena_format(page->arena, "%.*s", (int)text.count, text.count ? text.items : "");
}

static void put_schedule(Page *page, const ProfileLoop *loop, uint32_t number) {
    const Site *sites = page->measurement->sites.items;
    IndexVector own = page->sites_by_loop[number];
    uint64_t longest = 0;
    EACH (index, own) longest = MAX(longest, sites[index].cost.cycles);
    put_legend(page);
    put(&page->writer, "<table class=\"listing\">\n<thead><tr><th class=\"figure\">Line</th><th "
                       "class=\"figure\">Cycles a trip</th><th></th><th>As it ran</th></tr></thead>\n");
    for (uint32_t at = 0; at < MIN(own.count, MOST_SITES); at++) {
        Site site = sites[own.items[at]];
        put(&page->writer, "<tr><td class=\"figure\">%s</td><td class=\"figure\">%.2f</td>",
            site.line ? arena_format(page->arena, "%u", site.line) : "",
            (double)site.cost.cycles / (double)MAX(loop->trips, 1));
        put_bar(page, site.cost, longest);
        put(&page->writer, "<td class=\"code\">%s</td></tr>\n", safe(page, assembly_at(page, site.address)));
    }
    put(&page->writer, "</table>\n");
    if (own.count > MOST_SITES) put(&page->writer, "<p>And %u more.</p>\n", own.count - MOST_SITES);
}

static void put_loop(Page *page, uint32_t index, const LoopRecord *record) {
    const ProfileLoop *loop = &page->profile->loops.items[index];
    const char *line = loop->file ? source_line(&page->sources, loop->file, loop->line) : NULL,
               *source = record && record->source_text ? record->source_text
                         : line                        ? instruction_text(page->arena, line)
                                                       : NULL;
    put(&page->writer,
        "<section id=\"loop%u\">\n<h2>Loop in <code>%s</code> <a href=\"#top\">Summary</a></h2>\n<p>%s of all cycles, "
        "in %s run%s of %s trips.</p>\n",
        index, safe(page, loop_title(page->arena, page->profile, loop)), share(page, loop->cost.cycles),
        number_text(page->arena, loop->runs), plural(loop->runs), trips_text(page->arena, loop));
    put_html_source(&page->writer, source);
    put_schedule(page, loop, index + 1);
    if (record) {
        put(&page->writer, "<details%s>\n<summary>How Lindy scheduled it</summary>\n",
            !index || record->advice.count ? " open" : "");
        put_html_loop(&page->writer, record);
        put(&page->writer, "</details>\n");
    }
    put(&page->writer, "</section>\n");
}

/* ---- Source ---- */

static uint64_t by_number(const void *line) { return ((const ProfileLine *)line)->line; }

static void put_line(Page *page, const ProfileLine *line, const char *text) {
    uint32_t number = map_get(&page->shown_lines, key_of_line(line->file, line->line));
    put(&page->writer,
        "<tr%s><td class=\"figure\"><small>%u</small></td><td class=\"figure\">%s</td><td class=\"figure\">%s</td>",
        number ? arena_format(page->arena, " id=\"line%u\"", number) : "", line->line,
        line->cost.cycles ? number_text(page->arena, line->cost.cycles) : "",
        number ? share(page, line->cost.cycles) : "");
    put_bar(page, line->cost, page->profile->lines.items[0].cost.cycles);
    put(&page->writer, "<td class=\"code\">%s</td></tr>\n",
        safe(page, arena_format(page->arena, "%.*s", LONGEST_LINE, untabbed_line(page->arena, text))));
}

/* Its notable lines, each with its neighbours. */
static void put_file(Page *page, const char *file) {
    VECTOR(ProfileLine) notable = {0};
    Map costs = {0};
    EACH_POINTER (line, page->profile->lines) {
        if (line->file == file) *map_at(page->arena, &costs, line->line) = (uintptr_t)line;
        if (line->file == file && map_get(&page->shown_lines, key_of_line(file, line->line)))
            PUSH(page->arena, notable, *line);
    }
    SORT_BY_KEY(page->arena, notable, by_number);
    put(&page->writer, "<h3><code>%s</code>%s</h3>\n<table class=\"listing\">\n", safe(page, file),
        source_line(&page->sources, file, 1) ? "" : ", which cannot be read");
    uint64_t next = 1;
    EACH (hot, notable) {
        if (next + CONTEXT_LINES < hot.line)
            next = hot.line - CONTEXT_LINES, put(&page->writer, "<tr class=\"gap\"><td colspan=\"5\"></td></tr>\n");
        for (; next <= (uint64_t)hot.line + CONTEXT_LINES; next++) {
            const ProfileLine *line = (const ProfileLine *)(uintptr_t)map_get(&costs, next);
            const char *text = source_line(&page->sources, file, next);
            if (line || text)
                put_line(page, line ? line : &(ProfileLine){.file = file, .line = next}, text ? text : "");
        }
    }
    put(&page->writer, "</table>\n");
}

static void put_sources(Page *page) {
    Map shown = {0};
    put(&page->writer, "<section id=\"source\">\n<h2>Source <a href=\"#top\">Summary</a></h2>\n");
    if (page->profile->lines.count) put_legend(page);
    else put(&page->writer, "<p>For lines of source, compile with <code>-g</code>.</p>\n");
    EACH (line, page->profile->lines)
        if (map_get(&page->shown_lines, key_of_line(line.file, line.line)) &&
            !(*map_at(page->arena, &shown, (uintptr_t)line.file))++)
            put_file(page, line.file);
    put(&page->writer, "</section>\n");
}

Text profile_as_page(const Measurement *measurement, const LoopRecord *const *records, uint32_t rows) {
    Arena *arena = measurement->image->arena;
    const Profile *profile = &measurement->profile;
    Page page = {{.arena = arena}, arena, measurement, profile, .sources = {.arena = arena}};
    choose_lines(&page);
    page.sites_by_loop = NEW_ARRAY(arena, IndexVector, profile->loops.count + 1);
    EACH (site, measurement->sites) PUSH(arena, page.sites_by_loop[site.loop], site_at);
    put_page_start(&page.writer, arena_format(arena, "Profile of %s", file_name_of(profile->program)), style);
    put(&page.writer, "<p>%s.</p>\n<nav>%s<a href=\"#source\">Source</a></nav>\n",
        safe(&page, totals_text(arena, profile)), profile->loops.count && rows ? "<a href=\"#loop0\">Loops</a>" : "");
    if (profile->ending) put_html_note(&page.writer, "The run stopped", profile->ending);
    put_flames(&page);
    put(&page.writer, "<div class=\"tables\">\n");
    put_html_table(&page.writer, function_table(arena, profile, rows));
    put_html_table(&page.writer, stall_table(arena, profile));
    put_html_table(&page.writer, loop_table(arena, profile, rows));
    put(&page.writer, "</div>\n");
    for (uint32_t at = 0; at < MIN(profile->loops.count, rows); at++) put_loop(&page, at, records[at]);
    put_sources(&page);
    put(&page.writer, "</body>\n</html>\n");
    return page.writer.text;
}
