// Samples the calls of an allocator's functions, through probes on their entries and returns.
//
// A call is chosen at its entry, where its size and its stack are known, with the same probability
// as in `heap/preload/sampler.h`. Its address follows at the return, and only the chosen blocks
// have their release reported. The uprobes fire only in the target's processes.

// What a function does with its arguments. Each probe has this as its cookie.
enum signature { SIZE, COUNT_AND_SIZE, BLOCK_AND_SIZE, ALIGNMENT_AND_SIZE, PLACE_ALIGNMENT_AND_SIZE, BLOCK };

// The outermost call of the allocator in a thread. Nested calls, as of `malloc` by `realloc`, are
// ignored.
struct call {
    // The stack pointer at the entry; 0 when the thread is in no call.
    u64 stack_pointer;
    u64 is_chosen;
    // Where `posix_memalign` will store the address; 0 for a function that returns it.
    u64 result_slot;
};

struct heap_event {
    u16 kind, unused[3];
    u64 address;
};

// `calls` has a `struct call` for each thread, and `blocks` is the set of the sampled blocks.
extern u8 calls, blocks;

static __always_inline u64 user_register(u64 word) {
    u64 value = 0;
    probe_read_kernel(&value, 8, user_registers() + 8 * word);
    return value;
}

#define ARGUMENT(index) user_register(is_arm64_kernel() ? index : 14 - index)
#define RESULT user_register(is_arm64_kernel() ? 0 : 10)

static __always_inline void send_heap_event(void *context, enum kind kind, u64 address) {
    struct heap_event event = {kind, .address = address};
    output(context, WITHOUT_STACK, &event, sizeof event);
}

// Mixes the process's id into the high bits of a block's address.
static __always_inline u64 key_of_block(u64 address) {
    return address ^ get_current_pid_tgid() >> 32 << 42;
}

SECTION("allocator_entry") int on_allocator_entry(void *context) {
    u64 signature = get_attach_cookie(context);
    u64 thread = get_current_pid_tgid();
    u64 first = ARGUMENT(0);
    u64 key = key_of_block(first);
    if ((signature == BLOCK || signature == BLOCK_AND_SIZE) && map_lookup_elem(&blocks, &key)) {
        map_delete_elem(&blocks, &key);
        send_heap_event(context, HEAP_FREED, first);
    }
    if (signature == BLOCK) return 0;

    struct call *call = map_lookup_elem(&calls, &thread);
    struct call none = {};
    if (!call) map_update_elem(&calls, &thread, &none, 0);
    if (!call && !(call = map_lookup_elem(&calls, &thread))) return 0;
    u64 stack_pointer = user_register(SP_WORD);
    // A call just below the open one is nested in it. One that is further away starts afresh, as a
    // call that was left by an exception has no return.
    if (call->stack_pointer - stack_pointer < PAGE) return 0;
    u64 size = signature == SIZE ? first : signature == PLACE_ALIGNMENT_AND_SIZE ? ARGUMENT(2) : ARGUMENT(1);
    if (signature == COUNT_AND_SIZE) size *= first;
    u64 is_chosen = get_prandom_u32() * LOADED(interval) >> 32 < (size ?: 1);
    *call = (struct call){stack_pointer, is_chosen, signature == PLACE_ALIGNMENT_AND_SIZE ? first : 0};
    if (!is_chosen) return 0;

    // Unlike a sample, a probe can be preempted, and another begin on its CPU.
    u32 cpu = get_smp_processor_id();
    struct scratch *scratch = map_lookup_elem(&scratches, &cpu);
    if (!scratch || __sync_lock_test_and_set(&scratch->is_taken, 1)) {
        call->is_chosen = 0;
        send_heap_event(context, HEAP_LOST, 0);
        return 0;
    }
    call->is_chosen = !sample_stack(context, size, 0);
    scratch->is_taken = 0;
    return 0;
}

SECTION("allocator_return") int on_allocator_return(void *context) {
    u64 thread = get_current_pid_tgid();
    struct call *call = map_lookup_elem(&calls, &thread);
    if (!call || !call->stack_pointer) return 0;
    // Skip the return of a nested call. On x86 the return has popped its address.
    if (user_register(SP_WORD) < call->stack_pointer + (is_arm64_kernel() ? 0 : 8)) return 0;
    call->stack_pointer = 0;
    if (!call->is_chosen) return 0;
    u64 address = RESULT;
    if (call->result_slot && (u32)address)
        address = 0;
    else if (call->result_slot)
        probe_read_user(&address, 8, call->result_slot);
    u64 key = key_of_block(address);
    int is_followed = !address || !map_update_elem(&blocks, &key, &key, 0);
    send_heap_event(context, is_followed ? HEAP_ALLOCATED : HEAP_UNFOLLOWED, address);
    return 0;
}
