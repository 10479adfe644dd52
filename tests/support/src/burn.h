/* For test programs whose shares of CPU time are known by construction. */
#include <time.h>

#define KEEP __attribute__((noinline, noipa, used))
#define NO_TAIL_CALL() __asm__ volatile("" ::: "memory")

static inline __attribute__((always_inline)) long long thread_cpu_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* A macro, so that the time is spent in the function that uses it. */
#define BURN(ms)                                                      \
    for (long long until = thread_cpu_ns() + (ms) * 1000000LL; thread_cpu_ns() < until;) \
        for (volatile int spin = 0; spin < 200000; spin++) {}
