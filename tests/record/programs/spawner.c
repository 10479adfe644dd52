/* Makes threads for a while. Once it is nudged, each of them touches one new page. */
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include "burn.h"

enum { MOST = 150, SPACING = 1 << 16 };
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;

KEEP void touch(char *page) { *page = 1; }

static void *work(void *page) {
    pthread_rwlock_rdlock(&gate);
    touch(page);
    return 0;
}

int main(void) {
    pthread_t threads[MOST];
    char *pages = mmap(0, MOST * SPACING, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int count = 0;
    madvise(pages, MOST * SPACING, MADV_NOHUGEPAGE);
    pthread_rwlock_wrlock(&gate);
    puts("ready"), fflush(stdout);
    for (; count < MOST; count++) pthread_create(&threads[count], 0, work, pages + count * SPACING), usleep(500);
    getchar();
    pthread_rwlock_unlock(&gate);
    for (int i = 0; i < count; i++) pthread_join(threads[i], 0);
    printf("done\n%d threads\n", count), fflush(stdout);
    return getchar();
}
