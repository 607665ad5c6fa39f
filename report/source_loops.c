#include "report/source_loops.h"

#include "report/facts.h"
#include "report/source_files.h"

#include "support/map.h"

#include <regex.h>

enum { MOST_LINES = 4, LONGEST_LINE = 200 };

static uint64_t key_of_source(const LoopRecord *loop) {
    if (!loop->start.file || !loop->start.line)
        return hash_mix(hash_mix(hash_string(loop->function), loop->unit),
                        loop->origin ? loop->origin : ~loop->position);
    const char *text = loop->source_text ? loop->source_text : "";
    uint64_t key = hash_mix(hash_string(loop->start.file), key_of_pair(loop->start.line, loop->start.column));
    for (; *text && *text != '\n'; text++) key = hash_mix(key, (unsigned char)*text);
    return key;
}

static bool is_clangs_remainder(const LoopRecord *loop) {
    return loop->hints.no_unrolling && loop->start.file && !loop->end.file;
}

static bool has_clangs_remainder(const SourceLoop *source, const LoopRecord *loop) {
    EACH (other, source->versions)
        if (is_clangs_remainder(other.loop) && !strcmp(other.loop->function, loop->function)) return true;
    return false;
}

static bool is_clangs_vector_loop(const LoopRecord *loop) {
    return loop->hints.has_met_vectoriser && loop->has_vectors && !loop->lanes;
}

static bool is_unrolled_by_clang(const SourceLoop *source, const LoopRecord *loop) {
    return !is_clangs_remainder(loop) && !loop->rolled_copies && loop->is_innermost &&
           has_clangs_remainder(source, loop);
}

static const char *role_of(const SourceLoop *source, const LoopRecord *loop) {
    if (loop->is_fallback) return "scalar fallback";
    if (loop->lanes) return loop->is_remainder ? "vector remainder" : "vector loop";
    if (is_clangs_vector_loop(loop)) return "clang's vector loop";
    if (is_clangs_remainder(loop) && source->versions.count > 1) return "clang's remainder";
    if (loop->is_remainder) return "remainder";
    if (loop->version)
        return loop->version == VERSION_APART ? "for arrays that are apart" : "fallback for arrays that overlap";
    if (loop->hints.has_met_vectoriser && source->versions.count > 1) return "clang's scalar remainder or fallback";
    return is_unrolled_by_clang(source, loop) ? "unrolled by clang" : "main loop";
}

/* The counters that clang adds count the source's iterations. */
static uint32_t source_iterations_of(const SourceLoop *source, const LoopRecord *loop) {
    uint32_t own = MAX(loop->lanes, 1) * MAX(loop->copies, 1);
    bool is_clangs = is_clangs_vector_loop(loop) || is_unrolled_by_clang(source, loop);
    return MAX(own * (is_clangs ? MAX(loop->input_step / MAX(loop->rolled_copies, 1), 1) : 1), 1);
}

static double gain_of(const LoopRecord *loop) {
    if (!is_explained(loop)) return 0;
    uint32_t least = lower_bound(loop);
    EACH (advice, loop->advice) least = advice.interval ? MIN(least, advice.interval) : least;
    return loop->weight * MAX(1 - (float)least / loop->interval, 0);
}

static void sum_up(SourceLoop *source) {
    EACH_POINTER (version, source->versions) {
        const LoopRecord *loop = version->loop, *best = source->main.loop;
        version->role = role_of(source, loop), version->source_iterations = source_iterations_of(source, loop);
        if (loop->source_text && (!source->text || loop->end.file)) source->text = loop->source_text;
        source->weight += loop->weight, source->gain += gain_of(loop);
        if (!best || gain_of(loop) > gain_of(best) || (gain_of(loop) == gain_of(best) && loop->weight > best->weight))
            source->main = *version;
    }
}

SourceLoops find_source_loops(Arena *arena, LoopRecordVector loops) {
    SourceLoops found = {0};
    Map numbers = {0};
    EACH (loop, loops) {
        uint64_t *number = map_at(arena, &numbers, key_of_source(loop));
        if (!*number) {
            PUSH(arena, found, NEW(arena, SourceLoop));
            *number = LAST(found)->number = found.count;
        }
        PUSH(arena, found.items[*number - 1]->versions, (SourceVersion){.loop = loop, .index = loop_at});
    }
    EACH (source, found) sum_up(source);
    return found;
}

static int most_to_gain_first(const void *one, const void *other) {
    const SourceLoop *first = *(SourceLoop *const *)one, *second = *(SourceLoop *const *)other;
    if (first->gain != second->gain) return first->gain > second->gain ? -1 : 1;
    if (first->weight != second->weight) return first->weight > second->weight ? -1 : 1;
    return first->number < second->number ? -1 : 1;
}

SourceLoops ranked_source_loops(Arena *arena, SourceLoops loops) {
    SourceLoops ranked = {0};
    EACH (loop, loops) PUSH(arena, ranked, loop);
    SORT(ranked, most_to_gain_first);
    return ranked;
}

const char *source_loop_title(Arena *arena, const SourceLoop *loop) {
    const LoopRecord *main = loop->main.loop;
    return main->start.file ? location_text(arena, main->start)
                            : arena_format(arena, "%s #%u", main->function, main->position);
}

LoopRecordVector loops_of_functions(Arena *arena, LoopRecordVector loops, const char *expression) {
    LoopRecordVector kept = reported_loops(arena, loops);
    if (!expression) return kept;
    regex_t compiled;
    if (regcomp(&compiled, expression, REG_EXTENDED | REG_NOSUB))
        fail(arena->diagnostics, "invalid regular expression '%s'", expression);
    uint32_t count = 0;
    EACH (loop, kept)
        if (!regexec(&compiled, loop->function, 0, NULL, 0)) kept.items[count++] = loop;
    regfree(&compiled);
    kept.count = count;
    return kept;
}

static const char *text_of(SourceFiles *sources, const LoopRecord *loop) {
    const char *path = loop->folder && loop->start.file[0] != '/'
                           ? arena_format(sources->arena, "%s/%s", loop->folder, loop->start.file)
                           : loop->start.file;
    const char *first = source_line(sources, path, loop->start.line), *text = NULL;
    size_t indent = first ? strspn(first, " \t") : 0;
    uint32_t last = MAX(loop->end.line, loop->start.line);
    for (uint32_t at = 0; first && at < MOST_LINES && at <= last - loop->start.line; at++) {
        const char *line = source_line(sources, path, loop->start.line + at);
        if (!line) break;
        line += MIN(indent, strspn(line, " \t"));
        text = arena_format(sources->arena, "%s%s%.*s", text ? text : "", text ? "\n" : "", LONGEST_LINE, line);
    }
    return text;
}

void add_source_texts(Arena *arena, LoopRecordVector loops) {
    SourceFiles sources = {.arena = arena};
    EACH (loop, loops)
        if (loop->start.file) loop->source_text = text_of(&sources, loop);
}
