/* Computes for 300 ms, sleeps for 500 and waits 200 for a lock, while another thread sleeps for good.
 * With an argument it waits for a nudge first, and for another at the end. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
#include "burn.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t turn;

static long long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

KEEP void compute(void) { for (long long until = now() + 300000; now() < until;) for (volatile int i = 0; i < 10000; i++) {} }
KEEP void nap(void) { usleep(500000); NO_TAIL_CALL(); }
KEEP void contend(void) { pthread_barrier_wait(&turn); pthread_mutex_lock(&lock); NO_TAIL_CALL(); }
KEEP void *sleeper(void *unused) { for (;;) pause(); }

KEEP void *holder(void *unused) {
    pthread_mutex_lock(&lock);
    pthread_barrier_wait(&turn);
    usleep(200000);
    pthread_mutex_unlock(&lock);
    return 0;
}

int main(int argc, char **argv) {
    pthread_t thread;
    pthread_barrier_init(&turn, 0, 2);
    pthread_create(&thread, 0, sleeper, 0);
    pthread_create(&thread, 0, holder, 0);
    if (argc > 1) puts("ready"), fflush(stdout), getchar();
    long long start = now();
    compute(), nap(), contend();
    printf("done %lld\n", now() - start), fflush(stdout);
    return argc > 1 ? getchar() : 0;
}
