// Sends messages to operf through memory that all the processes of a recording share.
// `src/channel.rs` is the other side, and `crates/wire/src/heap.rs` reads the messages.
//
// A *lane* is a ring buffer with one writer at a time. The writer moves its head only when a
// message is complete. So whatever was sent survives a crash, and a writer that is killed leaves
// nothing half done.

#define LANES 4
#define LANE_BYTES (2 << 20)
#define MOST_STACK_BYTES (LANE_BYTES / 2)
// A recorder that has been silent for this long is dead or stopped, and nobody waits for it.
#define PATIENCE_NS 2000000000

enum kind { HELLO = 1, ALLOCATED, FREED };

struct message {
    uint16_t kind;
    // Whether the thread waits until the message has been dealt with.
    uint16_t is_waiting;
    // The size of the copy of the stack. That follows, padded to a multiple of this structure's
    // size.
    uint32_t stack_bytes;
    uint32_t pid, tid;
    uint64_t time, address, size;
    uint64_t frame_pointer, stack_pointer, program_counter;
};
_Static_assert(sizeof(struct message) == 64, "no message's head wraps round the end of a lane");

// Positions count bytes, and never wrap.
struct lane {
    // The id of the thread that is writing, or 0.
    _Alignas(64) _Atomic uint64_t owner;
    _Atomic uint64_t head;
    // How far the recorder has copied the messages out, and how far it has dealt with them.
    _Alignas(64) _Atomic uint64_t tail;
    _Atomic uint64_t done;
};

struct channel {
    uint64_t interval, recorder_pid, recorder_tid, pid_namespace, reads_python;
    // When the recorder last looked; 0 once it has ended.
    _Atomic uint64_t heartbeat;
    // A futex, which the recorder moves on whenever it has read something.
    _Atomic uint64_t progress;
    // How many messages the writers have given up on.
    _Atomic uint64_t lost;
    struct lane lanes[LANES];
    _Alignas(4096) unsigned char bytes[LANES][LANE_BYTES];
};

static struct channel *channel;

static uint64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

// Maps the channel. Its descriptor is closed again, so the program sees none that it did not open.
static void open_channel(void) {
    const char *path = getenv("OPERF_HEAP_CHANNEL");
    int file = path ? syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC | O_NOFOLLOW) : -1;
    if (file < 0) return;
    // Once the recorder has gone, anybody may put a file in that place.
    struct stat status;
    if (fstat(file, &status) == 0 && status.st_uid == geteuid() && status.st_size == sizeof *channel) {
        void *memory = mmap(0, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (memory != MAP_FAILED) channel = memory;
    }
    syscall(SYS_close, file);
}

static bool is_recorder_alive(void) {
    uint64_t heartbeat = channel->heartbeat;
    return heartbeat && (int64_t)(now() - heartbeat) < PATIENCE_NS;
}

// SIGURG is ignored by default. If we may not send it, the recorder soon looks anyway.
static void wake_recorder(void) {
    syscall(SYS_tgkill, (pid_t)channel->recorder_pid, (pid_t)channel->recorder_tid, SIGURG);
}

// Waits until the recorder has moved `position` on to `wanted`, and says whether it has.
static bool wait_for(_Atomic uint64_t *position, int64_t wanted) {
    for (;;) {
        uint32_t progress = channel->progress;
        if ((int64_t)*position >= wanted) return true;
        if (!is_recorder_alive()) return false;
        wake_recorder();
        syscall(SYS_futex, &channel->progress, FUTEX_WAIT, progress, &(struct timespec){0, 50000000});
    }
}

// Returns the number of a lane that is now ours, or -1.
static int take_lane(uint64_t tid) {
    for (int round = 0;; round++) {
        for (int number = 0; number < LANES; number++) {
            _Atomic uint64_t *owner = &channel->lanes[number].owner;
            uint64_t holder = *owner;
            // A thread that was killed while it wrote never gives its lane back.
            bool is_free = !holder || (round > 0 && kill(holder, 0) != 0 && errno == ESRCH);
            if (is_free && atomic_compare_exchange_strong(owner, &holder, tid)) return number;
        }
        if (!is_recorder_alive()) return -1;
        // The holders may all be stopped, or be zombies.
        if (round == 20000) return -1;
        syscall(SYS_nanosleep, &(struct timespec){0, 50000}, 0);
    }
}

// Copies as much of our own stack as is there. It may be a fiber's, whose end we do not know, so the
// kernel copies it: that stops at a page that would fault.
static uint32_t copy_stack(unsigned char *lane, uint64_t position, const struct message *message) {
    size_t start = position % LANE_BYTES, size = message->stack_bytes;
    size_t first = size < LANE_BYTES - start ? size : LANE_BYTES - start;
    struct iovec to[] = {{lane + start, first}, {lane, size - first}};
    struct iovec from = {(void *)(uintptr_t)message->stack_pointer, size};
    long copied = syscall(SYS_process_vm_readv, message->tid, to, 2, &from, 1, 0);
    if (copied > 0) return copied;
    // A sandbox may refuse that system call. The rest of the stack pointer's page is always mapped.
    size_t in_page = 4096 - message->stack_pointer % 4096;
    size = in_page < first ? in_page : first;
    memcpy(lane + start, from.iov_base, size);
    return size;
}

static uint64_t padded(uint64_t size) {
    return (size + sizeof(struct message) - 1) & -sizeof(struct message);
}

// Sends a message with up to `stack_bytes` of the stack, and fills in who sends it and when.
static void send_message(struct message *message) {
    message->pid = getpid();
    message->tid = syscall(SYS_gettid);
    int number = take_lane(message->tid);
    if (number < 0) {
        channel->lost++;
        return;
    }
    struct lane *lane = &channel->lanes[number];
    uint64_t head = lane->head;
    uint64_t body = head + sizeof *message;
    if (!wait_for(&lane->tail, body + padded(message->stack_bytes) - LANE_BYTES)) {
        lane->owner = 0;
        channel->lost++;
        return;
    }
    unsigned char *bytes = channel->bytes[number];
    if (message->stack_bytes) message->stack_bytes = copy_stack(bytes, body, message);
    message->time = now();
    memcpy(bytes + (head % LANE_BYTES & -sizeof *message), message, sizeof *message);
    uint64_t end = body + padded(message->stack_bytes);
    uint64_t half_full = lane->tail + LANE_BYTES / 2;
    lane->head = end;
    lane->owner = 0;
    if (message->is_waiting)
        wait_for(&lane->done, end);
    else if (head < half_full && end >= half_full && is_recorder_alive())
        wake_recorder();
}
