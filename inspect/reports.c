#include "inspect/reports.h"

#include "report/facts.h"
#include "report/writer.h"

#include <dirent.h>

static int is_json(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return dot && entry->d_name[0] != '.' && !strcmp(dot, ".json");
}

Words list_reports(Arena *arena, Words paths) {
    Words files = {0};
    EACH (path, paths) {
        struct dirent **entries = NULL;
        int count = scandir(path, &entries, is_json, alphasort);
        if (count < 0) PUSH(arena, files, path);
        for (int at = 0; at < count; at++) {
            PUSH(arena, files, arena_format(arena, "%s/%s", path, entries[at]->d_name));
            free(entries[at]);
        }
        free((void *)entries);
        if (!count) fail(arena->diagnostics, "'%s' holds no .json file", path);
    }
    return files;
}

ReportSubject merge_reports(Arena *arena, Words files) {
    ReportSubject merged = {0};
    EACH (file, files) {
        ReportSubject one = report_from_json(arena, file, read_file(arena, file).bytes);
        if (!file_at)
            merged.target = one.target,
            merged.source = files.count > 1 ? arena_format(arena, "%u files", files.count) : one.source;
        if (!strstr(merged.target, one.target))
            merged.target = arena_format(arena, "%s and %s", merged.target, one.target);
        EACH (loop, one.loops) {
            loop->unit = file_at;
            PUSH(arena, merged.loops, loop);
        }
    }
    return merged;
}

/* A loop that never went round is none to the profile, so its branch has led to the loop around it. */
static void keep_outermost(Arena *arena, LoopRecordVector loops, uint32_t *matches, uint32_t profiled_count) {
    const LoopRecord **owners = NEW_ARRAY(arena, const LoopRecord *, profiled_count + 1);
    EACH (loop, loops)
        if (!owners[matches[loop_at]] || loop->depth < owners[matches[loop_at]]->depth) owners[matches[loop_at]] = loop;
    EACH (loop, loops)
        if (owners[matches[loop_at]] != loop) matches[loop_at] = 0;
}

uint32_t *match_loops(Arena *arena, const char *command, LoopRecordVector loops, const Profile *profile) {
    uint32_t *matches = NEW_ARRAY(arena, uint32_t, loops.count), stale = 0;
    Map functions = {0}, names = {0};
    EACH_REVERSED (function, profile->functions) {
        *map_at(arena, &names, hash_string(function.name)) = true;
        *map_at(arena, &functions, hash_mix(hash_string(function.name), function.branches.count)) = function_at + 1;
    }
    EACH (loop, loops) {
        uint64_t name = hash_string(loop->function), function = map_get(&functions, hash_mix(name, loop->branch_count));
        if (function && loop->branch && loop->branch <= loop->branch_count)
            matches[loop_at] = profile->functions.items[function - 1].branches.items[loop->branch - 1].loop;
        else stale += map_get(&names, name) && (loop->branch || !loop->origin);
    }
    keep_outermost(arena, loops, matches, profile->loops.count);
    if (stale)
        fprintf(stderr, "%s: warning: the report is of other code than the profile for %u loop%s\n", command, stale,
                plural(stale));
    return matches;
}
