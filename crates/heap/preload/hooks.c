// The library that `operf --heap` preloads. It interposes on the program's allocator, whichever
// that is, and reports a random choice of the blocks with a copy of the stack.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define FUTEX_WAIT 0
#define EXPORT __attribute__((visibility("default")))

#include "channel.h"
#include "blocks.h"
#include "sampler.h"

// The allocator's own functions, to which ours pass each call on.
static struct {
    void *(*malloc)(size_t), *(*calloc)(size_t, size_t), *(*realloc)(void *, size_t);
    void *(*aligned_alloc)(size_t, size_t), *(*memalign)(size_t, size_t);
    void *(*valloc)(size_t), *(*pvalloc)(size_t);
    int (*posix_memalign)(void **, size_t, size_t);
    void (*free)(void *);
} next;
static enum { UNSTARTED, FINDING_ALLOCATOR, STARTED } stage;

#define FIND_NEXT(name) next.name = dlsym(RTLD_NEXT, #name)

// Starts the library. The first hook to be called does that, as other libraries' constructors may
// run before ours. No lock is needed, since making a thread allocates. Returns false inside
// `dlsym`, which in old C libraries allocates, and copes with getting nothing.
static __attribute__((noinline, cold)) bool start(void) {
    if (stage != UNSTARTED) return stage == STARTED;
    int error = errno;
    stage = FINDING_ALLOCATOR;
    thread.is_busy = true;
    FIND_NEXT(malloc), FIND_NEXT(calloc), FIND_NEXT(realloc), FIND_NEXT(free);
    stage = STARTED;
    FIND_NEXT(aligned_alloc), FIND_NEXT(memalign), FIND_NEXT(posix_memalign);
    FIND_NEXT(valloc), FIND_NEXT(pvalloc);
    start_sampler();
    // A name that was not found leaves a message, which the program must not see.
    dlerror();
    thread.is_busy = false;
    errno = error;
    return true;
}

static inline bool has_started(void) {
    return __builtin_expect(stage == STARTED, 1) || start();
}

#define ALLOCATE(name, size, ...)                  \
    if (!has_started()) return 0;                  \
    uint64_t before = thread.random;               \
    return allocated(next.name(__VA_ARGS__), size, before)

EXPORT void *malloc(size_t size) { ALLOCATE(malloc, size, size); }
EXPORT void *calloc(size_t count, size_t size) { ALLOCATE(calloc, count * size, count, size); }
EXPORT void *aligned_alloc(size_t align, size_t size) { ALLOCATE(aligned_alloc, size, align, size); }
EXPORT void *memalign(size_t align, size_t size) { ALLOCATE(memalign, size, align, size); }
EXPORT void *valloc(size_t size) { ALLOCATE(valloc, size, size); }
EXPORT void *pvalloc(size_t size) { ALLOCATE(pvalloc, size, size); }

// If `realloc` fails, the old block lives on as one that was not sampled.
EXPORT void *realloc(void *block, size_t size) {
    releasing(block);
    ALLOCATE(realloc, size, block, size);
}

EXPORT int posix_memalign(void **block, size_t align, size_t size) {
    if (!has_started()) return ENOMEM;
    uint64_t before = thread.random;
    int error = next.posix_memalign(block, align, size);
    if (!error) allocated(*block, size, before);
    return error;
}

EXPORT void free(void *block) {
    releasing(block);
    if (has_started()) next.free(block);
}

#include "operators.h"

// Tells the recorder that this program's allocations come to us. If the program has a `malloc` of
// its own, the call below goes there and leaves the thread's generator alone, so nothing is sent.
static __attribute__((constructor)) void say_hello(void) {
    start();
    int error = errno;
    thread.is_busy = true;
    uint64_t before = thread.random = now() | 1;
    void *(*volatile allocate)(size_t) = malloc;
    free(allocate(1));
    if (thread.random != before && is_recorded()) send_message(&(struct message){.kind = HELLO});
    thread.is_busy = false;
    errno = error;
}
