// Reports the futex calls in which our threads sleep, and those that wake them.
//
// Under heavy contention most calls neither sleep nor wake anybody, and those are never sent. A
// wait is detected only as its thread leaves the CPU, by a perf event that only our threads have.
// The hooks on system calls run for the whole machine, and stop early unless that event has left an
// entry in a map.

#define FUTEX_SYSTEM_CALL (is_arm64_kernel() ? 98 : 202)
#define ENOSYS 38
#define FUTEX_IS_PRIVATE 128
#define FUTEX_UNLOCK_PI 7
// Sets of operations, with a bit for each: the plain one, `_BITSET`, and those with priority
// inheritance.
#define FUTEX_WAITS (1 << 0 | 1 << 9 | 1 << 6 | 1 << 13)
#define FUTEX_WAKES (1 << 1 | 1 << 10 | 1 << FUTEX_UNLOCK_PI)

// Where the arguments and the number of a system call are in `struct pt_regs`, in words.
#define ADDRESS_WORD (is_arm64_kernel() ? 34 : 14)
#define OPERATION_WORD (is_arm64_kernel() ? 1 : 13)
#define VALUE_WORD (is_arm64_kernel() ? 2 : 12)
#define RESULT_WORD (is_arm64_kernel() ? 0 : 10)
#define NUMBER_WORD (is_arm64_kernel() ? 35 : 15)

// A futex word that one of our threads has slept on. While the two counts differ, its wakes are sent.
struct futex_word {
    u64 sleeps;
    // What `sleeps` was before the latest wake that found nobody.
    u64 settled;
};

// A call that has been sent and has not returned.
struct sent_call {
    // The key of the word that a wait sleeps on.
    u64 key;
    // For a wake, the word's `sleeps` at its entry.
    u64 sleeps;
};

// `lock_threads` maps the tasks of our threads to their ids, which are the keys of `sent_calls`.
extern u8 lock_threads, futex_words, sent_calls;

static long (*const get_ns_current_pid_tgid)(u64 device, u64 inode, void *ids,
                                             u32 size) = (void *)120;

// The ids of the process and thread as the recorder knows them, so that it can add waits itself.
static __always_inline u64 current_ids(void) {
    u64 ids;
    if (!get_ns_current_pid_tgid(LOADED(namespace_device), LOADED(namespace_inode), &ids, 8))
        return ids;
    return get_current_pid_tgid() | LOADED(is_namespace_nested) << 63;
}

static __always_inline u64 saved_register(u64 word) {
    u64 value;
    probe_read_kernel(&value, 8, user_registers() + 8 * word);
    return value;
}

static __always_inline struct futex current_futex_call(void) {
    return (struct futex){FUTEX_CALL, saved_register(ADDRESS_WORD), saved_register(OPERATION_WORD),
                          saved_register(VALUE_WORD)};
}

static __always_inline int is_among(u64 operations, const struct futex *call) {
    return operations >> (call->operation & 63) & 1;
}

// The key in `futex_words`. Processes may have a shared word at different addresses, but always at
// the same offset in a page.
static __always_inline u64 futex_key(u64 ids, const struct futex *call) {
    if (!(call->operation & FUTEX_IS_PRIVATE)) return call->address % PAGE;
    return call->address + (ids >> 32) * 0x9e3779b97f4a7c15;
}

// The word of a call, if one of our threads has slept on it. The key of a private word has the
// process in it. Any process may match that of a shared one, so there the caller must be our
// thread.
static __always_inline struct futex_word *word_of_ours(u64 ids, const struct futex *call) {
    u64 key = futex_key(ids, call), task = get_current_task();
    struct futex_word *word = map_lookup_elem(&futex_words, &key);
    // cppcheck-suppress returnDanglingLifetime
    if (!word || call->operation & FUTEX_IS_PRIVATE) return word;
    u64 *known = map_lookup_elem(&lock_threads, &task);
    return known && *known == ids ? word : 0;
}

static __always_inline long send_futex_call(void *context, const struct futex *call) {
    return sample_stack(context, 0, (const struct waits *)call);
}

// Runs in place of each sample of the event that counts context switches.
SECTION("futex_sleep") int on_futex_sleep(void *context) {
    u64 ids = current_ids();
    u64 task = get_current_task();
    u64 *known = map_lookup_elem(&lock_threads, &task);
    if (!known || *known != ids) map_update_elem(&lock_threads, &task, &ids, 0);

    if ((u32)saved_register(NUMBER_WORD) != FUTEX_SYSTEM_CALL) return 0;
    struct futex call = current_futex_call();
    // A thread that is preempted on its way out has its result already.
    u64 no_result = is_arm64_kernel() ? call.address : -ENOSYS;
    if (!is_among(FUTEX_WAITS, &call) || saved_register(RESULT_WORD) != no_result) return 0;

    struct sent_call sent = {futex_key(ids, &call)};
    struct futex_word *word = map_lookup_elem(&futex_words, &sent.key);
    struct futex_word new = {.sleeps = 1};
    if (word)
        __sync_fetch_and_add(&word->sleeps, 1);
    else
        map_update_elem(&futex_words, &sent.key, &new, 0);
    struct sent_call *earlier = map_lookup_elem(&sent_calls, &ids);
    if (earlier && earlier->key == sent.key) return 0;
    map_update_elem(&sent_calls, &ids, &sent, 0);
    return lets_bare_sample_through(send_futex_call(context, &call));
}

SECTION("sys_enter") int on_futex_wake(u64 *arguments) {
    if (arguments[1] != FUTEX_SYSTEM_CALL) return 0;
    struct futex call = current_futex_call();
    if (!is_among(FUTEX_WAKES, &call)) return 0;
    u64 ids = current_ids();
    struct futex_word *word = word_of_ours(ids, &call);
    if (!word || word->sleeps == word->settled) return 0;
    struct sent_call sent = {.sleeps = word->sleeps};
    map_update_elem(&sent_calls, &ids, &sent, 0);
    send_futex_call(arguments, &call);
    return 0;
}

SECTION("sys_exit") int on_futex_return(u64 *arguments) {
    // Every system call of the machine comes this far, so the registers are taken from the
    // tracepoint's argument. That saves two calls of helpers.
    u32 number;
    probe_read_kernel(&number, 4, arguments[0] + 8 * NUMBER_WORD);
    if (number != FUTEX_SYSTEM_CALL) return 0;
    long result = arguments[1];
    u64 ids = current_ids();
    struct sent_call *sent = map_lookup_elem(&sent_calls, &ids);
    if (!sent && result <= 0) return 0;
    struct futex call = current_futex_call();
    struct futex_word *word = word_of_ours(ids, &call);
    if (!sent) {
        // The call has woken a thread that went to sleep only after the call had begun.
        if (word && is_among(FUTEX_WAKES, &call)) send_futex_call(arguments, &call);
        return 0;
    }
    if (is_among(FUTEX_WAITS, &call)) {
        // The release after a wait that timed out wakes nobody, and is wanted all the same.
        if (word && result < 0) __sync_fetch_and_add(&word->sleeps, 1);
        struct futex returned = {FUTEX_RETURN, .value = result};
        send_without_stack(arguments, (const struct waits *)&returned);
    } else if (word && result == 0 && call.operation & FUTEX_IS_PRIVATE &&
               !is_among(1 << FUTEX_UNLOCK_PI, &call)) {
        word->settled = sent->sleeps;
    }
    map_delete_elem(&sent_calls, &ids);
    return 0;
}
