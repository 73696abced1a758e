// Preloaded into a test, this stands between it and the directory $PAWL_DISK/volume. It does two things.
//
// It appends each change and each sync to $PAWL_DISK/trace, if that file exists, so that a test learns what was
// durable from the system calls and not from Pawl.
//
// It injects the fault that the symbolic link $PAWL_DISK/fault names, after letting N operations pass:
//   "full N"      writes and creations fail with ENOSPC, and the first such write is cut short
//   "readonly N"  every change fails with EROFS
//   "denied N"    every change fails with EACCES
//   "sync N"      one sync fails with EIO; later ones succeed, as on Linux
//   "lying 0"     syncs of write-ahead logs report success and do nothing
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum operation { GROW, CHANGE, SYNC };

static char volume[PATH_MAX], fault_link[PATH_MAX];
static int trace = -1;

// Held across a change and its entry, so that the trace has changes in the order in which they happened.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char fault[32];
static long passes;

__attribute__((constructor)) static void set_up(void) {
    const char *disk = getenv("PAWL_DISK");
    char path[PATH_MAX];
    if (disk == NULL) abort();
    snprintf(volume, sizeof volume, "%s/volume", disk);
    snprintf(fault_link, sizeof fault_link, "%s/fault", disk);
    snprintf(path, sizeof path, "%s/trace", disk);
    trace = syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_APPEND | O_CLOEXEC);
}

// An entry is four 64-bit numbers (kind, argument, and two lengths), a path within the volume, and data.
static void record(char kind, const char *path, uint64_t argument, const void *data, size_t length) {
    int error = errno;
    const char *inner = path + strlen(volume);
    uint64_t header[] = {kind, argument, strlen(inner), length};
    struct iovec parts[] = {{header, sizeof header}, {(void *)inner, header[2]}, {(void *)data, length}};
    if (trace >= 0 && writev(trace, parts, 3) != (ssize_t)(sizeof header + header[2] + length)) abort();
    errno = error;
}

// Puts the absolute path of `name` in `directory`, or of `directory` itself, into `path`. Tells whether it is ours.
static int watched(int directory, const char *name, char *path) {
    ssize_t length = 0;
    if (name == NULL || name[0] != '/') {
        char link[32];
        int error = errno;
        snprintf(link, sizeof link, "/proc/self/fd/%d", directory);
        length = readlink(link, path, PATH_MAX - 2);
        errno = error;
        if (length < 0) return 0;
        if (name != NULL) path[length++] = '/';
    }
    snprintf(path + length, PATH_MAX - length, "%s", name == NULL ? "" : name);
    size_t prefix = strlen(volume);
    return strncmp(path, volume, prefix) == 0 && (path[prefix] == '/' || path[prefix] == '\0');
}

static int is_fault(const char *kind) { return strncmp(fault, kind, strlen(kind)) == 0; }

// Takes the lock, and tells whether the operation may go ahead. If not, errno says why.
static int begin(enum operation operation, const char *path) {
    char named[sizeof fault] = "";
    pthread_mutex_lock(&lock);
    int error = errno;
    if (readlink(fault_link, named, sizeof named - 1) < 0) errno = error;
    if (strcmp(named, fault) != 0) {
        strcpy(fault, named);
        passes = atol(fault + strcspn(fault, " "));
    }
    int injected = 0;
    if (operation == SYNC) injected = is_fault("sync") ? EIO : 0;
    else if (is_fault("readonly")) injected = EROFS;
    else if (is_fault("denied")) injected = EACCES;
    else if (is_fault("full") && operation == GROW) injected = ENOSPC;
    if (injected == 0 || passes-- > 0 || (operation == SYNC && passes < -1)) return 1;
    record(operation == SYNC ? 'x' : '!', path, 0, NULL, 0);
    errno = injected;
    return 0;
}

static long end(long result) {
    pthread_mutex_unlock(&lock);
    return result;
}

static int open_file(const char *name, int flags, va_list rest) {
    char path[PATH_MAX];
    int mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;
    if (((flags & O_ACCMODE) == O_RDONLY && !(flags & O_CREAT)) || !watched(AT_FDCWD, name, path)) {
        return syscall(SYS_openat, AT_FDCWD, name, flags, mode);
    }
    int allowed = begin(access(name, F_OK) == 0 ? CHANGE : GROW, path);
    int file = allowed ? syscall(SYS_openat, AT_FDCWD, name, flags, mode) : -1;
    if (file >= 0 && (flags & O_CREAT)) record('c', path, 0, NULL, 0);
    if (file >= 0 && (flags & O_TRUNC)) record('t', path, 0, NULL, 0);
    return end(file);
}

#define OPEN(function)                                \
    int function(const char *name, int flags, ...) {  \
        va_list rest;                                 \
        va_start(rest, flags);                        \
        int file = open_file(name, flags, rest);      \
        va_end(rest);                                 \
        return file;                                  \
    }
OPEN(open)
OPEN(open64)

// A negative offset means the file's position.
static ssize_t write_file(int file, const void *data, size_t length, off_t offset) {
    char path[PATH_MAX];
    long call = offset < 0 ? SYS_write : SYS_pwrite64;
    if (!watched(file, NULL, path)) return syscall(call, file, data, length, offset);
    if (!begin(GROW, path)) {
        if (errno != ENOSPC || passes < -1 || length < 2 || offset >= 0) return end(-1);
        length /= 2;
    }
    ssize_t written = syscall(call, file, data, length, offset);
    if (written > 0) record('w', path, offset < 0 ? lseek(file, 0, SEEK_CUR) - written : offset, data, written);
    return end(written);
}

ssize_t write(int file, const void *data, size_t length) { return write_file(file, data, length, -1); }
ssize_t pwrite(int file, const void *data, size_t length, off_t at) { return write_file(file, data, length, at); }
ssize_t pwrite64(int file, const void *data, size_t length, off64_t at) { return write_file(file, data, length, at); }

int ftruncate(int file, off_t length) {
    char path[PATH_MAX];
    if (!watched(file, NULL, path)) return syscall(SYS_ftruncate, file, length);
    int result = begin(CHANGE, path) ? syscall(SYS_ftruncate, file, length) : -1;
    if (result == 0) record('t', path, length, NULL, 0);
    return end(result);
}

int ftruncate64(int file, off64_t length) { return ftruncate(file, length); }

int mkdir(const char *name, mode_t mode) {
    char path[PATH_MAX];
    if (!watched(AT_FDCWD, name, path) || access(name, F_OK) == 0) return syscall(SYS_mkdirat, AT_FDCWD, name, mode);
    int result = begin(GROW, path) ? syscall(SYS_mkdirat, AT_FDCWD, name, mode) : -1;
    if (result == 0) record('d', path, 0, NULL, 0);
    return end(result);
}

int rename(const char *from, const char *to) {
    char path[PATH_MAX];
    if (!watched(AT_FDCWD, from, path)) return syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
    int result = begin(CHANGE, path) ? syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0) : -1;
    if (result == 0) record('r', path, 0, to + strlen(volume), strlen(to) - strlen(volume));
    return end(result);
}

int unlinkat(int directory, const char *name, int flags) {
    char path[PATH_MAX];
    if (!watched(directory, name, path)) return syscall(SYS_unlinkat, directory, name, flags);
    int result = begin(CHANGE, path) ? syscall(SYS_unlinkat, directory, name, flags) : -1;
    if (result == 0) record('u', path, 0, NULL, 0);
    return end(result);
}

int unlink(const char *name) { return unlinkat(AT_FDCWD, name, 0); }

// A sync covers what was written before it began, and only once it has ended. Other threads go on meanwhile.
static int sync_file(long call, int file) {
    char path[PATH_MAX];
    if (!watched(file, NULL, path)) return syscall(call, file);
    if (!begin(SYNC, path)) return end(-1);
    if (is_fault("lying") && strcmp(path + strlen(path) - 4, ".log") == 0) return end(0);
    long thread = syscall(SYS_gettid);
    record('b', path, thread, NULL, 0);
    end(0);
    int result = syscall(call, file);
    if (result == 0) record('e', path, thread, NULL, 0);
    return result;
}

int fsync(int file) { return sync_file(SYS_fsync, file); }
int fdatasync(int file) { return sync_file(SYS_fdatasync, file); }
