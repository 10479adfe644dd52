/* The main thread renames itself and ends. Another loads two libraries in turn, at one address. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>

static void use(const char *file, const char *function) {
    void *handle = dlopen(file, RTLD_NOW);
    ((void (*)(void))dlsym(handle, function))();
    dlclose(handle);
}

static void *work(void *main_thread) {
    pthread_join((pthread_t)main_thread, 0);
    for (int round = 0; round < 4; round++) use("./red.so", "red"), use("./tan.so", "tan");
    return 0;
}

int main(void) {
    pthread_t thread;
    pthread_setname_np(pthread_self(), "a new title");
    pthread_create(&thread, 0, work, (void *)pthread_self());
    pthread_exit(0);
}
