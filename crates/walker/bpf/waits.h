// Follows the threads of a wall-clock profile through the scheduler, at a cost that hardly grows with
// the number of their switches.
//
// A thread that leaves a CPU now and then has its wait *announced*: a record with its stack as it
// leaves, and another when it is back. For a thread that leaves all the time we only note when. Its
// stack holds still while it waits, and so can be taken as it comes back, once we know whether the
// wait is worth it. A wait of a period or more is sent whole, and shorter ones are sampled once in
// each period of their sum.
//
// A thread is ours once one of our events has fired in it, or if one of ours has made it. The hooks
// run for the whole machine, so they check that first.

// A thread may have `BURST` waits announced in a row, and then one in `PERIODS_PER_ANNOUNCEMENT`
// periods.
#define BURST 16
#define PERIODS_PER_ANNOUNCEMENT 10

// The state of one of our threads. The recorder reads the first two fields if the thread has long
// been silent.
struct thread {
    // When it left its CPU, or 0 while it runs; and its frame pointer then.
    u64 left_at, fp;
    u64 woken_at;
    // Its ids, since a task's address is used again. They are 0 until it first runs.
    u64 pid_tgid;
    u64 is_announced;
    // The rate limit: each announcement moves this time on, and none is made while it is a whole
    // burst ahead.
    u64 budget_spent_until;
    // The sum of the short waits that it did not announce, and how much of that awaits a sample.
    struct parts skipped, pending;
};
_Static_assert(sizeof(struct thread) == 80, "the loader has this size too");

// Finds or adds the current thread. Only for the programs that run in our threads alone.
static __always_inline struct thread *current_thread(u64 *task) {
    u64 pid_tgid = get_current_pid_tgid();
    *task = get_current_task();
    struct thread *thread = map_lookup_elem(&threads, task);
    if (thread && (thread->pid_tgid == pid_tgid || thread->pid_tgid == 0)) return thread;
    // All idle tasks have the id 0, and their time is nobody's.
    if (pid_tgid == 0) return 0;
    struct thread new = {.pid_tgid = pid_tgid};
    map_update_elem(&threads, task, &new, 0);
    return map_lookup_elem(&threads, task);
}

// Runs in place of each sample of the clock.
SECTION("running") int on_running(void *context) {
    struct waits waits = {RUNNING};
    struct thread *thread = current_thread(&waits.task);
    // Just before `on_back` has reported a wait, a sample would make that pass for running time.
    if (!thread || thread->left_at) return 0;
    waits.skipped = thread->skipped;
    return lets_bare_sample_through(sample_stack(context, 0, &waits));
}

// Runs in place of each sample of the event that counts context switches.
SECTION("leaving") int on_leaving(void *context) {
    struct waits waits = {LEAVING};
    struct thread *thread = current_thread(&waits.task);
    if (!thread) return 0;
    u64 now = ktime_get_ns();
    thread->left_at = now;
    thread->woken_at = 0;
    u64 price = PERIODS_PER_ANNOUNCEMENT * shared.wall_period_ns;
    u64 spent_until = thread->budget_spent_until > now ? thread->budget_spent_until : now;
    thread->is_announced = spent_until - now < BURST * price;
    if (!thread->is_announced) {
        probe_read_kernel(&thread->fp, 8, user_registers() + 8 * FP_WORD);
        return 0;
    }
    thread->budget_spent_until = spent_until + price;
    waits.skipped = thread->skipped;
    return lets_bare_sample_through(sample_stack(context, 0, &waits));
}

SECTION("sched_wakeup") int on_wakeup(u64 *arguments) {
    u64 task = arguments[0];
    struct thread *thread = map_lookup_elem(&threads, &task);
    if (thread && thread->left_at && !thread->woken_at) thread->woken_at = ktime_get_ns();
    return 0;
}

// Adds a child of one of our threads. The recorder gets a fork record, and takes the child to wait
// for a CPU.
SECTION("sched_wakeup_new") int on_birth(u64 *arguments) {
    u64 parent = get_current_task(), task = arguments[0];
    struct thread *known = map_lookup_elem(&threads, &parent);
    if (!known || known->pid_tgid != get_current_pid_tgid()) return 0;
    struct thread new = {.left_at = ktime_get_ns(), .is_announced = 1};
    map_update_elem(&threads, &task, &new, 0);
    return 0;
}

// Adds one part of a short wait to its sums. Returns the time that this wait is to be the sample
// for, or 0 if it is not sampled.
//
// What is pending when a thread ends goes to its last sample. Samples start often and thin out, so
// that this is a small part even of a brief thread's waits.
static __always_inline u64 add_short_wait(u64 *skipped, u64 *pending, u64 part) {
    u64 period = shared.wall_period_ns;
    *skipped += part;
    *pending += part;
    u64 due = *pending >= period ? period : *pending >= *skipped / 4 ? *pending : 0;
    *pending -= due;
    return due;
}

static __always_inline void send_without_stack(void *context, const struct waits *waits) {
    struct header header = {WITHOUT_WALK, .waits = *waits};
    output(context, WITHOUT_STACK, &header, sizeof header);
}

// Runs in a thread that has got a CPU again, while it is still inside the scheduler.
SECTION("sched_exit_tp") int on_back(void *context) {
    u64 task = get_current_task();
    struct thread *thread = map_lookup_elem(&threads, &task);
    if (!thread || !thread->left_at) return 0;
    u64 pid_tgid = get_current_pid_tgid();
    if (thread->pid_tgid == 0) thread->pid_tgid = pid_tgid;
    if (thread->pid_tgid != pid_tgid) return 0;

    // A thread that nothing woke had been preempted.
    u64 woken_at = thread->woken_at ? thread->woken_at : thread->left_at;
    struct parts wait = {woken_at - thread->left_at, ktime_get_ns() - woken_at};
    u64 occasion = thread->is_announced ? BACK : BACK_FROM_LONG_WAIT;
    if (!thread->is_announced && wait.blocked + wait.runnable < shared.wall_period_ns) {
        occasion = BACK_FROM_SHORT_WAIT;
        struct parts *skipped = &thread->skipped, *pending = &thread->pending;
        wait.blocked = add_short_wait(&skipped->blocked, &pending->blocked, wait.blocked);
        wait.runnable = add_short_wait(&skipped->runnable, &pending->runnable, wait.runnable);
    }
    struct waits waits = {occasion, task, thread->skipped, wait};
    if (occasion == BACK)
        send_without_stack(context, &waits);
    else if (wait.blocked || wait.runnable)
        sample_stack(context, 0, &waits);
    thread->left_at = 0;
    return 0;
}

// Without a last record, the waits that were skipped since the one before would pass for running time.
SECTION("sched_process_exit") int on_exiting(void *context) {
    u64 task = get_current_task();
    struct thread *thread = map_lookup_elem(&threads, &task);
    if (!thread || thread->pid_tgid != get_current_pid_tgid()) return 0;
    struct waits waits = {EXITING, task, thread->skipped};
    if (thread->pending.blocked || thread->pending.runnable) send_without_stack(context, &waits);
    return 0;
}
