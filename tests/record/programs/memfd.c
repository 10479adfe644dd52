/* Runs ./library, and then ./program, from copies that have no path. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

static int copy(const char *path) {
    int memory = memfd_create("copy", MFD_CLOEXEC);
    sendfile(memory, open(path, O_RDONLY), 0, 1 << 24);
    unlink(path);
    return memory;
}

int main(void) {
    char path[64], *words[] = {"program", 0};
    sprintf(path, "/proc/self/fd/%d", copy("library"));
    ((void (*)(void))dlsym(dlopen(path, RTLD_NOW), "library"))();
    return fexecve(copy("program"), words, environ);
}
