#include "driver/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16, MAX_INPUT_BYTES = 1 << 30 };

Bytes read_file(Arena *arena, const char *path) {
    int descriptor = strcmp(path, "-") != 0 ? open(path, O_RDONLY) : dup(STDIN_FILENO);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        fail(arena->diagnostics, "cannot read '%s': %s", path, strerror(errno));
    Text text = {0};
    ssize_t got = 1;
    while (got > 0 && MAX(status.st_size, text.count) < MAX_INPUT_BYTES) {
        if (text.count + 1 >= text.capacity) RESERVE(arena, text, MAX(status.st_size, text.count) + READ_BYTES);
        got = read(descriptor, text.items + text.count, text.capacity - text.count - 1);
        text.count += MAX(got, 0);
    }
    int error = got < 0 ? errno : EFBIG;
    close(descriptor);
    if (got) fail(arena->diagnostics, "cannot read '%s': %s", path, strerror(error));
    return (Bytes){text.items, text.count};
}

/* Closes the descriptor. Returns 0 or the error. */
static int write_all(int descriptor, Bytes contents) {
    if (descriptor < 0) return errno;
    int error = 0;
    for (size_t done = 0; done < contents.size && !error;) {
        ssize_t written = write(descriptor, contents.bytes + done, contents.size - done);
        if (written >= 0) done += written;
        else if (errno != EINTR) error = errno;
    }
    return close(descriptor) != 0 && !error ? errno : error;
}

/* A link is followed, so that the file behind it is what gets replaced. */
static int replace_file(Arena *arena, const char *path, Bytes contents) {
    char *resolved = realpath(path, NULL);
    const char *final = arena_format(arena, "%s", resolved ? resolved : path), *slash = strrchr(final, '/');
    free(resolved);
    char *temporary = arena_format(arena, "%.*s.lindy-XXXXXX", slash ? (int)(slash + 1 - final) : 0, final);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0) return errno;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, 0666 & ~mask);
    int error = write_all(descriptor, contents);
    if (!error && rename(temporary, final) != 0) error = errno;
    if (error) unlink(temporary);
    return error;
}

void write_file(Arena *arena, const char *path, Bytes contents) {
    struct stat status;
    int error;
    if (!strcmp(path, "-")) error = write_all(dup(STDOUT_FILENO), contents);
    else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) error = write_all(open(path, O_WRONLY), contents);
    else error = replace_file(arena, path, contents);
    if (error) fail(arena->diagnostics, "cannot write '%s': %s", path, strerror(error));
}
