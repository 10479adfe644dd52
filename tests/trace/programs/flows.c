/* Every way in which control can leave a function, with known counts. */
#include <pthread.h>
#include <setjmp.h>
#include <sys/wait.h>
#include <unistd.h>
#include "burn.h"

static __thread jmp_buf way_out;

KEEP void nap(void) { usleep(2000); NO_TAIL_CALL(); }
KEEP void twice(void) { nap(); nap(); NO_TAIL_CALL(); }
KEEP void nest(int depth) { if (depth > 1) nest(depth - 1); else usleep(1000); NO_TAIL_CALL(); }
KEEP void hand_on(void) { usleep(1000); nap(); }
KEEP void leap(void) { longjmp(way_out, 1); }
KEEP void land(void) { if (!setjmp(way_out)) leap(); nap(); NO_TAIL_CALL(); }
KEEP int split(void) { int child = fork(); NO_TAIL_CALL(); return child; }

static void *work(void *argument) {
    twice();
    nest(5);
    hand_on();
    land();
    return argument;
}

int main(int count, char **words) {
    if (count > 1) return nest(100), 0;
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) if (pthread_create(threads + i, 0, work, words)) return 1;
    for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
    if (split()) wait(0); else nap();
    return 0;
}
