/* Which core a program is for, and how QEMU is to run it. */
#include "inspect/profile/emulator.h"
#include "support/words.h"

enum { TINY_CORE = 0x8000, HEXAGON_V5 = 4, HEXAGON_V55 = 5 };

/* QEMU has no Cortex-M35P, M52 or M85, so their twins stand in. The number is Tag_CPU_arch, for the core that is taken for it. */
static const struct {
    const char *cpu, *board;
    unsigned architecture;
} boards[] = {{"cortex-m3", "mps2-an385", 10},  {"cortex-m4", "mps2-an386", 13},  {"cortex-m7", "mps2-an500", 0},
              {"cortex-m33", "mps2-an505", 17}, {"cortex-m35p", "mps2-an505", 0}, {"cortex-m55", "mps3-an547", 21},
              {"cortex-m52", "mps3-an547", 0},  {"cortex-m85", "mps3-an547", 0}};

static const char hexagon_versions[] = "5|55|60|62|65|66|67|67t|68|69|71|71t|73|75|79|81";

static const char *board_of(const char *cpu) {
    for (size_t at = 0; at < COUNT_OF(boards); at++)
        if (!strcmp(boards[at].cpu, cpu)) return boards[at].board;
    return NULL;
}

/* Libraries are built for older cores than the program is, so the newest that any object names counts. */
static const char *named_cpu(const Image *image) {
    for (size_t at = COUNT_OF(boards); at--;)
        if (!strcmp(image->elf.cpu_name, boards[at].cpu) ||
            strstr(image->elf.producers, arena_format(image->arena, " for %s\n", boards[at].cpu)))
            return boards[at].cpu;
    return image->elf.cpu_name;
}

/* lld keeps the attributes of its first input, which may be a library's start-up code for an older core. */
static const char *thumb_cpu(Image *image) {
    const char *named = named_cpu(image), *board = board_of(named);
    if (board && !strcmp(board, board_of("cortex-m55"))) return named;
    if (image_traits(image) & NEEDS_ARMV8_1) return "cortex-m55";
    for (size_t at = 0; at < COUNT_OF(boards) && !board; at++)
        if (boards[at].architecture && boards[at].architecture == image->elf.architecture) return boards[at].cpu;
    return named;
}

static const char *hexagon_cpu(const Image *image) {
    uint32_t flags = image->elf.flags, version = flags == HEXAGON_V5    ? 0x5
                                                 : flags == HEXAGON_V55 ? 0x55
                                                                        : flags & 0x3ff;
    return arena_format(image->arena, "hexagonv%x%s", version, flags & TINY_CORE ? "t" : "");
}

const char *choose_cpu(Image *image, const Trial *trial) {
    bool is_hexagon = image->elf.is_hexagon;
    const char *cpu = trial->cpu   ? trial->cpu
                      : is_hexagon ? hexagon_cpu(image)
                                   : thumb_cpu(image),
               *version = word_after(cpu, "hexagonv");
    if (is_hexagon ? version && word_index(hexagon_versions, version) >= 0 : board_of(cpu) != NULL) return cpu;
    const char *known = is_hexagon ? "hexagonv5 to hexagonv81" : "cortex-m3, m4, m7, m33, m35p, m52, m55 or m85";
    if (trial->cpu) fail(image->arena->diagnostics, "for this program, --cpu takes %s, not '%s'", known, cpu);
    fail(image->arena->diagnostics, "'%s' names no core that has a model; --cpu takes %s", image->path, known);
}

static bool gives_any(Words flags, const char *names) {
    EACH (flag, flags)
        if (flag[0] == '-' && word_index(names, flag + 1 + (flag[1] == '-')) >= 0) return true;
    return false;
}

/* Each default gives way to the user's own flags. The board's network leads nowhere. */
static void add_board(Arena *arena, Words *command, const Trial *trial, const char *cpu) {
    Words flags = trial->flags;
    bool has_console = gives_any(flags, "nographic|serial|chardev");
    if (!gives_any(flags, "M|machine")) ADD_WORDS(arena, command, "-M", board_of(cpu));
    if (!gives_any(flags, "nographic|display")) ADD_WORDS(arena, command, "-display", "none");
    if (!gives_any(flags, "nographic|monitor")) ADD_WORDS(arena, command, "-monitor", "none");
    if (!gives_any(flags, "nic|net|netdev|M|machine")) ADD_WORDS(arena, command, "-nic", "user,restrict=on");
    else if (!gives_any(flags, "nic|net|netdev")) ADD_WORDS(arena, command, "-nic", "none");
    if (!has_console)
        ADD_WORDS(arena, command, "-chardev", "file,id=console,mux=on,path=/dev/stdout", "-serial", "chardev:console");
    if (!gives_any(flags, "semihosting-config"))
        ADD_WORDS(arena, command, "-semihosting-config", has_console ? "enable=on" : "enable=on,chardev=console");
    const char *line = NULL;
    EACH (argument, trial->arguments) line = line ? arena_format(arena, "%s %s", line, argument) : argument;
    if (line) ADD_WORDS(arena, command, "-append", line);
}

Words emulator_command(const Image *image, const Trial *trial, const char *cpu, const char *plugin) {
    Arena *arena = image->arena;
    bool is_hexagon = image->elf.is_hexagon;
    const char *program = arena_format(arena, "%s%s", image->path[0] == '-' ? "./" : "", image->path);
    Words command = {0};
    ADD_WORDS(arena, &command,
              trial->emulator ? trial->emulator
              : is_hexagon    ? "qemu-hexagon"
                              : "qemu-system-arm",
              "-plugin", plugin);
    /* QEMU 7.2 refuses the ELF flags of later versions unless it is told a CPU. */
    if (!is_hexagon) add_board(arena, &command, trial, cpu);
    else if (!gives_any(trial->flags, "cpu")) ADD_WORDS(arena, &command, "-cpu", "v67");
    words_append(arena, &command, trial->flags);
    if (!is_hexagon) PUSH(arena, command, "-kernel");
    PUSH(arena, command, program);
    if (is_hexagon) words_append(arena, &command, trial->arguments);
    return command;
}
