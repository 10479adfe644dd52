/* 200 ms of computing, 2,000 page faults, 50 sleeps, and 100 ms of system calls. */
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include "burn.h"

KEEP void compute(void) { BURN(200); }

KEEP void touch_pages(char *pages, long size) {
    for (int page = 0; page < 2000; page++) pages[page * size] = 1;
}

KEEP void ask_kernel(void) {
    struct timespec now;
    for (long long until = thread_cpu_ns() + 100000000; thread_cpu_ns() < until;)
        syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
}

int main(void) {
    long size = sysconf(_SC_PAGESIZE);
    char *pages = mmap(0, 2000 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(pages, 2000 * size, MADV_NOHUGEPAGE);
    compute();
    touch_pages(pages, size);
    for (int i = 0; i < 50; i++) usleep(1000);
    ask_kernel();
    return 0;
}
