#include "driver/workers.h"

#include "driver/crashes.h"
#include "driver/held.h"
#include "driver/threads.h"

#include <locale.h>
#include <unistd.h>

/* While one function takes long, each thread can finish this many of those after it. */
enum { JOBS_PER_THREAD = 8, MOST_THREADS = 64 };

typedef struct {
    Diagnostics diagnostics;
    Workbench *workbench, *helper; /* the second is set if the function was compiled ahead */
    LLVMValueRef source;
    Function *function;
    bool is_done, has_failed;
} Job;

/* The lock guards this, and the whole compilation. */
typedef struct {
    Compilation *compilation;
    locale_t locale;
    pthread_mutex_t lock;
    pthread_cond_t has_room;
    Job *jobs; /* a ring */
    uint32_t capacity, imported, written;
    LLVMValueRef next; /* NULL once no more are to be imported */
    const Job *failure;
} Crew;

typedef void (*Stage)(Compilation *compilation, Job *job);

static void import(Compilation *compilation, Job *job) {
    job->helper = helper_of(compilation, job->source);
    job->function = job->helper ? job->helper->current : compilation_import(compilation, job->workbench, job->source);
}

static bool has_assembly(const Function *function) {
    EACH_FUNCTION_INSN (insn, function)
        if (insn_is_assembly(insn)) return true;
    return false;
}

/* Assembly is measured in the module's order, so the passes from there on wait for the function's turn. */
static const char last_pass_out_of_turn[] = "packets";

static void run_passes(Compilation *compilation, Job *job) {
    if (job->helper) return;
    pipeline_run(job->function, &compilation->options, &(Stopwatch){0}, last_pass_out_of_turn);
    if (!has_assembly(job->function)) pipeline_resume(job->function, &compilation->options, last_pass_out_of_turn);
}

static void emit(Compilation *compilation, Job *job) {
    if (!job->function->is_final) pipeline_resume(job->function, &compilation->options, last_pass_out_of_turn);
    if (deliver_function(compilation, job->helper ? job->helper : job->workbench) && !job->helper)
        job->workbench = compilation_workbench(compilation, &job->diagnostics);
}

static void attempt(Compilation *compilation, Job *job, Stage stage) {
    if (job->has_failed) return;
    crashes_follow(&job->diagnostics);
    if (setjmp(job->diagnostics.escape)) job->has_failed = true;
    else stage(compilation, job);
}

/* What the compilation's own parts fail at meanwhile is the job's failure. After a fatal error LLVM is not used again. */
static void attempt_locked(Crew *crew, Job *job, Stage stage) {
    Compilation *compilation = crew->compilation;
    compilation->module_arena.diagnostics = &job->diagnostics;
    attempt(compilation, job, stage);
    compilation->module_arena.diagnostics = &compilation->diagnostics;
    if (!compilation->context) crew->failure = job;
}

static void write_finished(Crew *crew) {
    for (; !crew->failure && crew->written < crew->imported; crew->written++) {
        Job *job = &crew->jobs[crew->written % crew->capacity];
        if (!job->is_done) break;
        attempt_locked(crew, job, emit);
        if (job->has_failed) crew->failure = job;
    }
    pthread_cond_broadcast(&crew->has_room);
}

static Job *take_job(Crew *crew) {
    while (crew->next && !crew->failure && crew->imported - crew->written == crew->capacity)
        pthread_cond_wait(&crew->has_room, &crew->lock);
    if (!crew->next || crew->failure) return NULL;
    Job *job = &crew->jobs[crew->imported++ % crew->capacity];
    job->source = crew->next;
    job->is_done = false;
    attempt_locked(crew, job, import);
    crew->next = job->has_failed ? NULL : compilation_next(crew->compilation, job->source);
    return job;
}

static void work(void *shared) {
    Crew *crew = shared;
    uselocale(crew->locale);
    compilation_enter(crew->compilation);
    pthread_mutex_lock(&crew->lock);
    for (Job *job; (job = take_job(crew));) {
        pthread_mutex_unlock(&crew->lock);
        attempt(crew->compilation, job, run_passes);
        pthread_mutex_lock(&crew->lock);
        job->is_done = true;
        write_finished(crew);
    }
    pthread_mutex_unlock(&crew->lock);
    crashes_follow(&crew->compilation->diagnostics);
}

/* The caller works too, so a thread that cannot be started only costs time. */
static void run_crew(Crew *crew, uint32_t count) {
    Thread threads[MOST_THREADS];
    uint32_t started = 0;
    /* They neither parse nor verify, so they share what one thread's stack would take. */
    while (started + 1 < count && thread_start(&threads[started], crew->compilation->input_size / count, work, crew))
        started++;
    work(crew);
    while (started) thread_join(&threads[--started]);
}

/* What is printed or timed along the way would be mixed up. */
static uint32_t thread_count(const Options *options) {
    if (options->time_passes || options->print_after || options->print_after_all) return 1;
    long count = options->threads ? options->threads : sysconf(_SC_NPROCESSORS_ONLN);
    return MIN(MAX(count, 1), MOST_THREADS);
}

bool compile_in_threads(Compilation *compilation) {
    uint32_t count = thread_count(&compilation->options);
    if (count == 1) return false;
    Crew crew = {.compilation = compilation,
                 .locale = uselocale((locale_t)0),
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .has_room = PTHREAD_COND_INITIALIZER,
                 .jobs = NEW_ARRAY(&compilation->module_arena, Job, JOBS_PER_THREAD * count),
                 .capacity = JOBS_PER_THREAD * count,
                 .next = compilation_next(compilation, NULL)};
    for (Job *job = crew.jobs; job < crew.jobs + crew.capacity; job++) {
        job->diagnostics.file = compilation->diagnostics.file;
        job->workbench = compilation_workbench(compilation, &job->diagnostics);
    }
    run_crew(&crew, count);
    if (crew.failure) fail_verbatim(&compilation->diagnostics, crew.failure->diagnostics.message);
    return true;
}
