// The sampled blocks that are still allocated, so that only their release need be reported.

#define FILTER_BITS 20
#define FIRST_CAPACITY 1024

// The table of one process. A forked child finds it zeroed (`MADV_WIPEONFORK`), so the blocks that
// it inherits stay its parent's, and the lock is free.
struct process {
    // A counting filter: how many of the blocks have each hash. `free` looks no further if that is
    // 0. Neighbouring addresses share a line of the processor's cache here.
    _Atomic unsigned char filter[1 << FILTER_BITS];
    atomic_flag lock;
    // A hash set with linear probing, at most half full.
    uintptr_t *slots;
    size_t capacity, count;
    enum { UNCHECKED, IN_RECORDERS_NAMESPACE, ELSEWHERE } whereabouts;
};

// Only whole pages can be wiped at a fork, and the largest pages have 64 KB.
static _Alignas(65536) union {
    struct process state;
    char pages[(sizeof(struct process) + 65535) & -65536];
} process;

static inline _Atomic unsigned char *filter_of(uintptr_t address) {
    return &process.state.filter[(address >> 6 ^ address >> (6 + FILTER_BITS)) % (1 << FILTER_BITS)];
}

static inline bool may_be_sampled(const void *block) {
    return atomic_load_explicit(filter_of((uintptr_t)block), memory_order_relaxed);
}

// A count that has reached its limit stays there.
static void change_filter(uintptr_t address, int change) {
    if (*filter_of(address) != UCHAR_MAX) *filter_of(address) += change;
}

static void lock_blocks(void) {
    while (atomic_flag_test_and_set(&process.state.lock)) syscall(SYS_nanosleep, &(struct timespec){0, 1}, 0);
}

// The slot at which the search for an address starts.
static size_t home_of(uintptr_t address) {
    return (address * 0x9e3779b97f4a7c15ULL >> 32) & (process.state.capacity - 1);
}

// The slot that has the address, or else the empty one where it belongs.
static size_t slot_of(uintptr_t address) {
    const struct process *own = &process.state;
    size_t slot = home_of(address);
    while (own->slots[slot] && own->slots[slot] != address) slot = (slot + 1) & (own->capacity - 1);
    return slot;
}

static bool grow_blocks(void) {
    struct process *own = &process.state;
    uintptr_t *old = own->slots;
    size_t old_capacity = own->capacity, capacity = old ? 2 * old_capacity : FIRST_CAPACITY;
    void *slots = mmap(0, capacity * sizeof *old, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (slots == MAP_FAILED) return false;
    own->slots = slots;
    own->capacity = capacity;
    for (size_t slot = 0; slot < old_capacity; slot++)
        if (old[slot]) own->slots[slot_of(old[slot])] = old[slot];
    if (old) munmap(old, old_capacity * sizeof *old);
    return true;
}

// Adds a block, and returns false if there was no room.
static bool remember_block(uintptr_t address) {
    struct process *own = &process.state;
    lock_blocks();
    bool has_room = 2 * own->count < own->capacity || grow_blocks();
    if (has_room && !own->slots[slot_of(address)]) {
        own->slots[slot_of(address)] = address;
        own->count++;
        change_filter(address, 1);
    }
    atomic_flag_clear(&own->lock);
    return has_room;
}

// Removes a block, and returns whether it had been sampled.
static bool forget_block(uintptr_t address) {
    struct process *own = &process.state;
    lock_blocks();
    size_t mask = own->capacity - 1;
    size_t gap = own->slots ? slot_of(address) : 0;
    bool is_sampled = own->slots && own->slots[gap];
    if (is_sampled) {
        // Each later entry whose search would pass the gap moves into it.
        for (size_t slot = (gap + 1) & mask; own->slots[slot]; slot = (slot + 1) & mask) {
            if (((slot - home_of(own->slots[slot])) & mask) < ((slot - gap) & mask)) continue;
            own->slots[gap] = own->slots[slot];
            gap = slot;
        }
        own->slots[gap] = 0;
        own->count--;
        change_filter(address, -1);
    }
    atomic_flag_clear(&own->lock);
    return is_sampled;
}
