/* shares [wait] [threads] [pin] [fork]: spends 300, 150 and 50 ms in three functions.
 *   wait     print "ready" and read a byte first; print "done" and read another at the end
 *   threads  give each function a thread; the first exists before the wait
 *   pin      run the first function on one CPU and the others on another
 *   fork     run the last function in a child */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include "burn.h"

static char **words;
static pthread_barrier_t start;

static int has(const char *word) {
    for (char **each = words; *each; each++)
        if (!strcmp(*each, word)) return 1;
    return 0;
}

static void pause_with(const char *word) {
    if (has("wait")) puts(word), fflush(stdout), getchar();
}

static void pin(int nth, cpu_set_t *allowed) {
    for (int cpu = 0; has("pin") && cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, allowed) && nth-- == 0) {
            cpu_set_t one;
            CPU_ZERO(&one);
            CPU_SET(cpu, &one);
            sched_setaffinity(0, sizeof one, &one);
            printf("%d\n", cpu);
        }
}

KEEP void *sixty(void *barrier) {
    if (barrier) pthread_barrier_wait(barrier), printf("%d\n", gettid());
    BURN(300);
    return 0;
}
KEEP void *thirty(void *unused) { BURN(150); return 0; }
KEEP void *ten(void *unused) { BURN(50); return 0; }

int main(int argc, char **argv) {
    pthread_t threads[3];
    cpu_set_t allowed;
    words = argv;
    sched_getaffinity(0, sizeof allowed, &allowed);
    pthread_barrier_init(&start, 0, 2);
    if (has("threads")) pthread_create(&threads[0], 0, sixty, &start);
    pause_with("ready");
    if (has("threads")) {
        pthread_barrier_wait(&start);
        pthread_create(&threads[1], 0, thirty, 0);
        for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
    } else {
        pin(0, &allowed), sixty(0), pin(1, &allowed), thirty(0);
    }
    if (!has("fork")) ten(0);
    else if (fork() == 0) ten(0), _exit(0);
    wait(0);
    pause_with("done");
    return 0;
}
