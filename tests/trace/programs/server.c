/* For each number on standard input, calls step() that often in a thread of its own, and answers.
 * The argument is a number of idle threads. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include "burn.h"

KEEP void step(void) { NO_TAIL_CALL(); }
KEEP void *serve(void *count) { for (long i = 0; i < (long)count; i++) step(); return 0; }
static void *idle(void *unused) { pause(); return unused; }

int main(int count, char **words) {
    pthread_t thread;
    for (int i = count > 1 ? atoi(words[1]) : 0; i > 0; i--) if (pthread_create(&thread, 0, idle, 0)) return 1;
    setvbuf(stdout, 0, _IONBF, 0);
    printf("%d\n", getpid());
    for (long calls; scanf("%ld", &calls) == 1; puts("done")) {
        if (pthread_create(&thread, 0, serve, (void *)calls)) return 1;
        pthread_join(thread, 0);
    }
    return 0;
}
