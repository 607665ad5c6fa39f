#include "driver/compile.h"

#include "driver/crashes.h"
#include "driver/feedback.h"
#include "driver/heap.h"
#include "driver/held.h"
#include "driver/input.h"
#include "driver/workers.h"
#include "emit/passes.h"
#include "import/constraint_syntax.h"
#include "import/limits.h"
#include "import/llvm_bridge.h"
#include "import/old_syntax.h"
#include "report/report.h"
#include "report/source_loops.h"

#include <pthread.h>

/* LLVM's handler of fatal errors takes no argument by which to find the compilation. */
static _Thread_local Compilation *running;

/* LLVM exits if this returns. Its objects are left half changed, so they are abandoned and not destroyed. */
static void on_fatal_error(const char *reason) {
    mc_emitter_abandon(running->emitter), mc_emitter_abandon(running->meter.emitter);
    running->emitter = running->meter.emitter = NULL;
    running->context = NULL;
    fail(running->module_arena.diagnostics, "%s", reason);
}

static void install_fatal_error_handler(void) { llvm_handle_fatal_errors(on_fatal_error); }

void compilation_enter(Compilation *compilation) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_fatal_error_handler);
    running = compilation;
    crashes_follow(compilation ? &compilation->diagnostics : NULL);
}

void compilation_start(Compilation *compilation) {
    *compilation = (Compilation){.module_arena = {.diagnostics = &compilation->diagnostics},
                                 .stopwatch = {.arena = &compilation->module_arena},
                                 .meter = {.options = &compilation->options.assembler},
                                 .machines = {.arena = &compilation->module_arena, .options = &compilation->options}};
}

void compilation_free(Compilation *compilation) {
    if (heap_is_abandoned()) return;
    mc_emitter_destroy(compilation->emitter), mc_emitter_destroy(compilation->meter.emitter);
    machines_free(&compilation->machines);
    if (compilation->context) LLVMContextDispose(compilation->context);
    for (Workbench *workbench = compilation->workbenches; workbench; workbench = workbench->older) {
        for (unsigned at = 0; at < SCRATCH_ARENAS; at++) arena_free(&workbench->scratch[at]);
        arena_free(&workbench->function), arena_free(&workbench->lasting);
        arena_free(&workbench->code[0]), arena_free(&workbench->code[1]);
    }
    arena_free(&compilation->module_arena);
}

Workbench *compilation_workbench(Compilation *compilation, Diagnostics *diagnostics) {
    Arena empty = {.diagnostics = diagnostics};
    Workbench workbench = {empty, empty, {empty, empty, empty}, {empty, empty}, .older = compilation->workbenches};
    return compilation->workbenches = arena_copy(&compilation->module_arena, &workbench, sizeof workbench);
}

static const char *choose_layout(void *options, const char *triple) {
    const Target *target = machines_find_target(options, triple);
    return target ? target->data_layout : NULL;
}

static void parse(Compilation *compilation, const char *name, Bytes input) {
    char *error = NULL;
    if (!is_bitcode(input)) {
        check_text_limits(&compilation->module_arena, input.bytes);
        check_constraint_syntax(&compilation->module_arena, input.bytes);
        input.bytes = upgrade_old_syntax(&compilation->module_arena, input.bytes, &input.size);
    }
    compilation->context = LLVMContextCreate();
    compilation->diagnostics.is_reading = true;
    compilation->source = llvm_read_module(compilation->context, name, input.bytes, input.size, choose_layout,
                                           &compilation->options, &error);
    compilation->diagnostics.is_reading = false;
    if (!error) return;
    const char *message =
        arena_format(&compilation->module_arena, "%s%s", input_advice(&compilation->module_arena, name), error);
    LLVMDisposeMessage(error);
    fail_verbatim(&compilation->diagnostics, message);
}

static void set_relocation_model(Compilation *compilation) {
    Module *module = compilation->module;
    const char *model = compilation->options.relocation_model ? compilation->options.relocation_model : "static";
    module->is_position_independent = !strcmp(model, "pic");
    module->moves_code = strstr(model, "ropi");
    module->moves_data = compilation->machines.has_static_base = strstr(model, "rwpi");
    if ((module->moves_code || module->moves_data) && !compilation->machines.target->static_base)
        fail(&compilation->diagnostics, "%s has no relocation model '%s'", compilation->machines.target->name, model);
}

void compilation_read(Compilation *compilation, const char *name, Bytes input) {
    compilation->diagnostics.file = name;
    compilation->diagnostics.pass = "import";
    compilation->input_size = input.size;
    compilation->stopwatch.is_on = compilation->options.time_passes;
    parse(compilation, name, input);
    stopwatch_lap(&compilation->stopwatch, "parse");
    machines_choose_target(&compilation->machines, LLVMGetTarget(compilation->source));
    compilation->module = module_create(&compilation->module_arena);
    set_relocation_model(compilation);
    compilation->module->options = compilation->options.object;
    compilation->importer = import_module(compilation->module, compilation->source);
    if (compilation->options.code.level) cluster_variables(compilation->module, compilation->machines.target);
    if (compilation->options.code.validation)
        compilation->validation.atlas = atlas_create(&compilation->module_arena, compilation->module);
    stopwatch_lap(&compilation->stopwatch, "import");
}

/* From here on, errors name the function. */
static const Machine *machine_of(Compilation *compilation, Arena *scratch, LLVMValueRef source) {
    scratch->diagnostics->function =
        module_symbol(compilation->module, import_symbol(compilation->importer, source))->name;
    const char *soft_float = import_string_attribute(scratch, source, "use-soft-float");
    return machines_get(&compilation->machines, import_string_attribute(scratch, source, "target-cpu"),
                        import_string_attribute(scratch, source, "target-features"),
                        soft_float && !strcmp(soft_float, "true"));
}

Function *compilation_import(Compilation *compilation, Workbench *workbench, LLVMValueRef source) {
    workbench->function.diagnostics->pass = "import";
    arena_reset(&workbench->function), arena_reset(&workbench->code[0]), arena_reset(&workbench->code[1]);
    const Machine *machine = machine_of(compilation, workbench->scratch, source);
    Function *function = function_create(&workbench->function, workbench->scratch, workbench->code,
                                         module_layer(&workbench->lasting, compilation->module));
    function->machine = machine;
    function->target_opcodes = machine->target->opcodes;
    function->target_registers = machine->target->registers;
    function->target_register_count = machine->target->register_count;
    function->options = compilation->options.code;
    function->meter = &compilation->meter;
    if (!compilation->meter.subtarget) compilation->meter.subtarget = machine->subtarget;
    import_function(compilation->importer, source, function);
    compilation->module->has_assembly_macros = function->module->has_assembly_macros;
    note_helper_calls(compilation, function);
    if (compilation->feedback) feed_back(compilation, function);
    if (function->options.validation) validation_begin(&compilation->validation, function);
    return workbench->current = function;
}

LLVMValueRef compilation_next(const Compilation *compilation, LLVMValueRef source) {
    source = source ? LLVMGetNextFunction(source) : LLVMGetFirstFunction(compilation->source);
    while (source && (LLVMIsDeclaration(source) || LLVMGetLinkage(source) == LLVMAvailableExternallyLinkage))
        source = LLVMGetNextFunction(source);
    return source;
}

#define EACH_DEFINITION(name, compilation) for (LLVMValueRef name = NULL; (name = compilation_next(compilation, name));)

/* The machine that the object file says it is for: -mcpu's, or else that of the function that asks the most. */
static const Machine *module_machine(Compilation *compilation, Arena *scratch) {
    const Machine *chosen = NULL;
    if (!compilation->options.cpu)
        EACH_DEFINITION (source, compilation) {
            const Machine *machine = machine_of(compilation, scratch, source);
            if (!chosen || machine->features & ~chosen->features) chosen = machine;
        }
    compilation->diagnostics.function = NULL;
    return chosen ? chosen : machines_get(&compilation->machines, NULL, NULL, false);
}

/* The origin of a statement of assembly is a warning that lacks only its text. */
static Warning placed(McMessage message) {
    Warning warning = message.origin ? *(const Warning *)message.origin : (Warning){.kind = WARNING_ASSEMBLY};
    warning.text = message.text;
    return warning;
}

static void end_emission(Compilation *compilation) {
    Diagnostics *diagnostics = compilation->module_arena.diagnostics;
    Warning error = placed(mc_error(compilation->emitter));
    if (error.function) diagnostics->function = error.function;
    if (error.text) fail_at(diagnostics, &error.location, "%s", error.text);
    for (McMessage message; (message = mc_next_warning(compilation->emitter)).text;)
        PUSH(&compilation->module_arena, compilation->module->warnings, placed(message));
    stopwatch_lap(&compilation->stopwatch, "emit");
}

static void print_new_rules(Compilation *compilation, const Function *function) {
    EACH (title, function->fired_rules)
        if (!(*map_at(&compilation->module_arena, &compilation->printed_rules, (uintptr_t)title))++)
            fprintf(stderr, "rule %s %s\n", target_of(function)->name, title);
}

static void note_stack_usage(Compilation *compilation, const Function *function) {
    Arena *arena = &compilation->module_arena;
    const Frame *frame = function->frame.twin ? function->frame.twin : &function->frame;
    SourceLocation place = function->location;
    const char *where =
        place.line ? arena_format(arena, "%s:%u", place.file, place.line) : compilation->module->source_name;
    text_append(arena, &compilation->stack_usage,
                arena_format(arena, "%s:%s\t%u\t%s\n", where, module_symbol(function->module, function->symbol)->name,
                             frame_most_bytes(frame), frame->is_dynamic ? "dynamic" : "static"));
}

void compilation_emit(Compilation *compilation, const Function *function) {
    print_new_rules(compilation, function);
    if (function->validation) validation_add(&compilation->validation, &compilation->module_arena, function);
    if (compilation->feedback) match_profile(compilation, function);
    if (compilation->options.stack_usage_output) note_stack_usage(compilation, function);
    function->diagnostics->pass = "emit";
    emit_function(compilation->emitter, compilation->debug, function);
    end_emission(compilation);
    EACH (record, function->module->loops) PUSH(&compilation->module_arena, compilation->module->loops, record);
    EACH (warning, function->module->warnings) PUSH(&compilation->module_arena, compilation->module->warnings, warning);
    if (function->module->variables.count) PUSH(&compilation->module_arena, compilation->layers, function->module);
}

static void compile_functions(Compilation *compilation, Workbench *workbench) {
    if (compile_in_threads(compilation)) return;
    EACH_DEFINITION (source, compilation) {
        Workbench *helper = helper_of(compilation, source);
        if (!helper)
            pipeline_run(compilation_import(compilation, workbench, source), &compilation->options,
                         &compilation->stopwatch, NULL);
        if (deliver_function(compilation, helper ? helper : workbench) && !helper)
            workbench = compilation_workbench(compilation, &compilation->diagnostics);
    }
}

/* lindy-profile finds the core by this, since a linker may keep only its first input's build attributes. */
static void name_producer(Compilation *compilation, const Machine *machine) {
    Module *module = compilation->module;
    if (module->notes[NOTE_PRODUCER].count && *machine->cpu)
        PUSH(module->arena, module->notes[NOTE_PRODUCER],
             arena_format(module->arena, "Lindy " LINDY_VERSION " for %s", machine->cpu));
}

Bytes compile(Compilation *compilation, const char *name, Bytes input) {
    compilation_read(compilation, name, input);
    Workbench *workbench = compilation_workbench(compilation, &compilation->diagnostics);
    const Machine *machine = module_machine(compilation, workbench->scratch);
    compilation->meter.subtarget = machine->subtarget;
    name_producer(compilation, machine);
    McOutput kind = compilation->options.file_type == FILE_ASSEMBLY ? MC_ASSEMBLY : MC_OBJECT;
    compilation->emitter =
        mc_emitter_create(machine->subtarget, kind, compilation->module->source_name, &compilation->options.assembler);
    if (machine->target->output.begin_module)
        machine->target->output.begin_module(compilation->emitter, machine, compilation->module);
    compilation->debug = dwarf_begin(compilation->emitter, compilation->module, compilation->source);
    mc_assembly(compilation->emitter, machine->subtarget, compilation->module->assembly, NULL);
    mc_flush_literals(compilation->emitter);
    end_emission(compilation);
    compile_helpers(compilation);
    compile_functions(compilation, workbench);
    deliver_waiting(compilation);
    compilation->diagnostics.function = NULL;
    compilation->diagnostics.pass = "emit";
    EACH (layer, compilation->layers) module_merge(layer);
    emit_data(compilation->emitter, compilation->module, machine->target);
    if (compilation->debug) dwarf_finish(compilation->debug, compilation->importer, machine->target);
    Bytes output;
    mc_finish(compilation->emitter, &output.bytes, &output.size);
    end_emission(compilation);
    return output;
}

static Bytes bytes_of(Text text) { return (Bytes){text.items, text.count}; }

Bytes compilation_report(Compilation *compilation) {
    static Text (*const printers[])(Arena *, const ReportSubject *) = {
        [REPORT_TEXT] = report_as_text, [REPORT_JSON] = report_as_json, [REPORT_HTML] = report_as_html};
    const Module *module = compilation->module;
    Arena *arena = &compilation->module_arena;
    ReportSubject subject = {.target = compilation->machines.triple,
                             .source = module->source_name,
                             .loops = loops_of_functions(arena, module->loops, compilation->options.report_filter)};
    add_source_texts(arena, subject.loops);
    return bytes_of(printers[compilation->options.report_format](arena, &subject));
}

Bytes compilation_messages(Compilation *compilation) {
    const Options *options = &compilation->options;
    Messages messages = remarks_as_messages(&compilation->module_arena, compilation->module, &options->warnings,
                                            options->shown_remarks);
    if (!messages.has_errors) return bytes_of(messages.text);
    LAST(messages.text) = '\0';
    fail_verbatim(&compilation->diagnostics, messages.text.items);
}

Bytes compilation_remarks(Compilation *compilation) {
    return bytes_of(
        remarks_as_yaml(&compilation->module_arena, compilation->module->loops, compilation->options.stored_remarks));
}
