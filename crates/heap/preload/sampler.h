// Chooses the allocations to report. One of `size` bytes is chosen with the probability
// size / interval, and surely if it is larger than that; the recorder weighs it by the inverse.

// How much is copied of the stack of a fiber or a signal handler, whose end we do not know.
#define UNKNOWN_STACK_BYTES (64 << 10)

static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    // A multiplicative generator. It stays 0 until it is seeded, which takes a thread's first
    // allocation to the slow path.
    uint64_t random;
    // Set in the slow path, which must not be entered again from a signal handler.
    bool is_busy;
} thread;

// The mean bytes between samples; at most 2^32. Until the library has started, and without a
// recorder, few allocations are chosen.
static uint64_t interval = 1ULL << 32;
static uintptr_t main_stack_end;
// Python's frames are on the heap, so a thread holds still while the recorder reads them.
static bool waits_for_recorder;

static inline bool is_chosen(size_t size) {
    thread.random *= 0xd1342543de82ef95;
    // An empty block counts as one byte.
    return (thread.random >> 32) * interval >> 32 < size + (size == 0);
}

// Whether a recorder takes this process's messages. A process in another pid namespace sends none,
// as its ids would mean other processes to the recorder.
static bool is_recorded(void) {
    if (!channel || !channel->heartbeat) return false;
    if (process.state.whereabouts == UNCHECKED) {
        struct stat status;
        bool differs = stat("/proc/self/ns/pid", &status) == 0 && status.st_ino != channel->pid_namespace;
        process.state.whereabouts = differs ? ELSEWHERE : IN_RECORDERS_NAMESPACE;
    }
    return process.state.whereabouts == IN_RECORDERS_NAMESPACE;
}

// How much of the stack to copy. The C library keeps a thread's own structure at the top of its
// stack.
static uint32_t stack_bytes_above(uintptr_t stack_pointer) {
    uintptr_t to_thread = (uintptr_t)pthread_self() - stack_pointer;
    uintptr_t to_main = main_stack_end - stack_pointer;
    uintptr_t bytes = to_main < to_thread ? to_main : to_thread;
    if (bytes <= MOST_STACK_BYTES) return bytes;
    return bytes <= 8 * MOST_STACK_BYTES ? MOST_STACK_BYTES : UNKNOWN_STACK_BYTES;
}

static __attribute__((noinline)) void send_allocation(void *block, size_t size) {
    struct message message = {ALLOCATED, waits_for_recorder, .address = (uintptr_t)block, .size = size};
    // This saves every register that a caller's unwind rules may need in our frame.
    __builtin_unwind_init();
#if defined __x86_64__
    __asm__ volatile("mov %%rbp, %0; mov %%rsp, %1; lea 0(%%rip), %2"
                     : "=m"(message.frame_pointer), "=m"(message.stack_pointer), "=r"(message.program_counter));
#elif defined __aarch64__
    __asm__ volatile("mov %0, x29; mov %1, sp; adr %2, ."
                     : "=&r"(message.frame_pointer), "=&r"(message.stack_pointer), "=&r"(message.program_counter));
#endif
    if (message.stack_pointer) message.stack_bytes = stack_bytes_above(message.stack_pointer);
    send_message(&message);
    // The frame must still stand while it is copied.
    __asm__ volatile("" ::: "memory");
}

static __attribute__((noinline, cold)) void report_allocation(void *block, size_t size) {
    if (thread.is_busy) return;
    thread.is_busy = true;
    int error = errno;
    bool was_seeded = thread.random;
    // Seeding the generator anew each time also sets forked children apart.
    uint64_t seed = (thread.random + now() + (uintptr_t)&thread) * 0x9e3779b97f4a7c15;
    thread.random = (seed ^ seed >> 32) | 1;
    if (block && (was_seeded || is_chosen(size)) && is_recorded()) {
        if (remember_block((uintptr_t)block))
            send_allocation(block, size);
        else
            channel->lost++;
    }
    errno = error;
    thread.is_busy = false;
}

static __attribute__((noinline, cold)) void report_release(void *block) {
    if (thread.is_busy || !block) return;
    thread.is_busy = true;
    int error = errno;
    if (forget_block((uintptr_t)block) && is_recorded())
        send_message(&(struct message){FREED, .address = (uintptr_t)block});
    errno = error;
    thread.is_busy = false;
}

// Samples a block. Call it after the allocator, with what `thread.random` was before. If that has
// changed, the allocator has called another hook, which has counted the block.
static inline __attribute__((always_inline)) void *allocated(void *block, size_t size, uint64_t before) {
    if (thread.random == before && __builtin_expect(is_chosen(size), 0)) report_allocation(block, size);
    return block;
}

// Reports a sampled block's release. Call it before the allocator, which may at once give the
// address to another thread.
static inline __attribute__((always_inline)) void releasing(void *block) {
    if (__builtin_expect(may_be_sampled(block), 0)) report_release(block);
}

static void start_sampler(void) {
    if (madvise(&process, sizeof process, MADV_WIPEONFORK) != 0) return;
    open_channel();
    if (!channel) return;
    interval = channel->interval;
    // The environment lies just above the first frame.
    main_stack_end = (uintptr_t)environ;
    waits_for_recorder = channel->reads_python && dlsym(RTLD_DEFAULT, "_PyRuntime");
}
