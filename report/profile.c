#include "report/profile.h"

#include "report/schema.h"

enum { FORMAT_VERSION = 1 };

// clang-format off
#define COST_FIELDS(Type) \
    SCALAR_FIELD(Type, "cycles", FIELD_TOTAL, cost.cycles), SCALAR_FIELD(Type, "instructions", FIELD_TOTAL, cost.instructions), \
    OBJECT_FIELD(Type, "stalls", cost, stall_fields)

static const SchemaField stall_fields[] = {
    SCALAR_FIELD(Cost, "input", FIELD_TOTAL, stalls[STALL_INPUT]),
    SCALAR_FIELD(Cost, "unit", FIELD_TOTAL, stalls[STALL_UNIT]),
    SCALAR_FIELD(Cost, "long", FIELD_TOTAL, stalls[STALL_LONG]),
    SCALAR_FIELD(Cost, "branch", FIELD_TOTAL, stalls[STALL_BRANCH]),
    SCALAR_FIELD(Cost, "memory", FIELD_TOTAL, stalls[STALL_MEMORY]),
    {0}};

static const SchemaField branch_fields[] = {
    SCALAR_FIELD(ProfileBranch, "goes_back", FIELD_FLAG, goes_back),
    SCALAR_FIELD(ProfileBranch, "taken", FIELD_TOTAL, taken),
    SCALAR_FIELD(ProfileBranch, "passed", FIELD_TOTAL, passed),
    SCALAR_FIELD(ProfileBranch, "loop", FIELD_COUNT, loop),
    {0}};

static const SchemaField function_fields[] = {
    SCALAR_FIELD(ProfileFunction, "name", FIELD_TEXT, name),
    SCALAR_FIELD(ProfileFunction, "title", FIELD_TEXT, title),
    SCALAR_FIELD(ProfileFunction, "unit", FIELD_TEXT, unit),
    SCALAR_FIELD(ProfileFunction, "address", FIELD_COUNT, address),
    COST_FIELDS(ProfileFunction),
    SCALAR_FIELD(ProfileFunction, "total_cycles", FIELD_TOTAL, total_cycles),
    SCALAR_FIELD(ProfileFunction, "calls", FIELD_TOTAL, calls),
    LIST_FIELD(ProfileFunction, "branches", branches, branch_fields),
    {0}};

static const SchemaField loop_fields[] = {
    SCALAR_FIELD(ProfileLoop, "function", FIELD_COUNT, function),
    SCALAR_FIELD(ProfileLoop, "depth", FIELD_COUNT, depth),
    SCALAR_FIELD(ProfileLoop, "address", FIELD_COUNT, address),
    SCALAR_FIELD(ProfileLoop, "file", FIELD_TEXT, file),
    SCALAR_FIELD(ProfileLoop, "line", FIELD_COUNT, line),
    COST_FIELDS(ProfileLoop),
    SCALAR_FIELD(ProfileLoop, "runs", FIELD_TOTAL, runs),
    SCALAR_FIELD(ProfileLoop, "trips", FIELD_TOTAL, trips),
    {0}};

static const SchemaField line_fields[] = {
    SCALAR_FIELD(ProfileLine, "file", FIELD_TEXT, file),
    SCALAR_FIELD(ProfileLine, "line", FIELD_COUNT, line),
    COST_FIELDS(ProfileLine),
    {0}};

static const SchemaField call_fields[] = {
    SCALAR_FIELD(ProfileCall, "parent", FIELD_COUNT, parent),
    SCALAR_FIELD(ProfileCall, "function", FIELD_COUNT, function),
    SCALAR_FIELD(ProfileCall, "calls", FIELD_TOTAL, calls),
    SCALAR_FIELD(ProfileCall, "total_cycles", FIELD_TOTAL, total_cycles),
    {0}};

static const SchemaField profile_fields[] = {
    SCALAR_FIELD(Profile, "program", FIELD_TEXT, program),
    SCALAR_FIELD(Profile, "cpu", FIELD_TEXT, cpu),
    SCALAR_FIELD(Profile, "ending", FIELD_TEXT, ending),
    COST_FIELDS(Profile),
    LIST_FIELD(Profile, "functions", functions, function_fields),
    LIST_FIELD(Profile, "loops", loops, loop_fields),
    LIST_FIELD(Profile, "lines", lines, line_fields),
    LIST_FIELD(Profile, "call_tree", calls, call_fields),
    {0}};
// clang-format on

static void put_profile(Json *json, const void *profile) {
    json_begin_object(json, NULL);
    put_number(json, "version", FORMAT_VERSION);
    json_string(json, "timing", "modelled");
    put_fields(json, profile_fields, profile);
    json_end_object(json);
}

Text profile_as_json(Arena *arena, const Profile *profile) { return json_text(arena, put_profile, profile); }

static bool is_whole(const Profile *profile) {
    bool holds = profile->program && profile->cpu;
    EACH (function, profile->functions) {
        holds &= function.name && function.title;
        EACH (branch, function.branches) holds &= branch.loop <= profile->loops.count;
    }
    EACH (loop, profile->loops) holds &= loop.function < profile->functions.count;
    return holds;
}

Profile profile_from_json(Arena *arena, const char *path, const char *text) {
    Document document =
        document_open(arena, path, text, "profile from lindy-profile --json", "functions", FORMAT_VERSION);
    Profile profile = {0};
    document_read(&document, &document.root, profile_fields, &profile);
    if (!is_whole(&profile)) document_refuse(&document, "a name is missing, or an index is out of range");
    return profile;
}
