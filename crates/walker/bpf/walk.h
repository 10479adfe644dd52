// Walks the user stack of a sample inside the kernel, so that only its return addresses come out.
//
// The walk knows no unwind tables, only a cache that the recorder fills with the steps that its own
// unwinder has taken. At a cache miss it copies the stack, for the recorder to unwind.
//
// Each address goes out with the step that was taken from it, and the recorder checks that against
// its own. So nothing here needs a lock, and no stale or torn entry can give a wrong caller.

// Registers are mostly saved within this much below the return address.
#define SAVED_BYTES 64
// Leaves room above a frame for the rest of an ordinary copy.
#define LEAST_COPY_ABOVE (8 << 10)

// Linux 6.1 loses the bounds of an index when the compiler makes an OR of a sum.
static __always_inline const struct range *range_at(const struct process *process, u64 index) {
    return &process->ranges[opaque(index) & (MOST_RANGES - 1)];
}

// The last range that starts at or before an address, by a binary search without branches.
static __always_inline const struct range *range_holding(const struct process *process, u64 address) {
    u64 index = 0;
#pragma unroll
    for (u64 half = MOST_RANGES / 2; half > 0; half /= 2)
        index += half & all_ones_if_below(range_at(process, index + half)->start, address + 1);
    return range_at(process, index);
}

// The number of the step for a key, which stands for an offset in a file; 0 at a cache miss.
static __always_inline u64 cached_step(u64 key) {
    u64 index = (key >> BLOCK_BITS) + (key >> 32) * IMAGE_SPREAD;
    const struct entry *bucket = shared.cache[index & ((1 << BUCKET_BITS) - 1)];
    u32 tag = key >> (BLOCK_BITS + BUCKET_BITS), within = key & ((1 << BLOCK_BITS) - 1);
#pragma unroll
    for (int way = 0; way < WAYS; way++)
        if (bucket[way].tag == tag && within - bucket[way].first < bucket[way].length)
            return opaque(bucket[way].step) & (MOST_STEPS - 1);
    return 0;
}

static __always_inline void add_frame(struct scratch *scratch, u64 step) {
    struct header *header = &scratch->header;
    ((u64 *)scratch->payload)[header->depth++ & (MOST_FRAMES - 1)] = step << ADDRESS_BITS | header->pc;
}

// Reads the saved frame pointer, which `take_step` puts off if its slot is outside the window.
static __always_inline void read_frame_pointer(struct scratch *scratch) {
    // A failed read gives 0, from which no step leads anywhere.
    if (scratch->fp_slot) probe_read_user(&scratch->header.fp, 8, scratch->fp_slot);
    scratch->fp_slot = 0;
}

// The word at an address, if the window has it.
static __always_inline const u64 *in_window(struct scratch *scratch, u64 address) {
    u64 offset = address - scratch->window_start;
    if (offset % 8 || offset / 8 >= scratch->window_words) return 0;
    return (u64 *)(scratch->payload + PART_BYTES + (opaque(offset) & (PAGE - 8)));
}

// Moves the window to the rest of the page that holds a return address. A call of `probe_read_user`
// costs as much as copying a few frames, so one for each frame would be the larger part of a walk.
static __always_inline void move_window(struct scratch *scratch, u64 address) {
    u64 skipped = address % PAGE > SAVED_BYTES ? address % PAGE - SAVED_BYTES : 0;
    u64 size = PAGE - (opaque(skipped) & (PAGE - 8));
    scratch->window_start = address - address % PAGE + (PAGE - size);
    long error = probe_read_user(scratch->payload + PART_BYTES, size, scratch->window_start);
    scratch->window_words = error ? 0 : size / 8;
}

// Goes from a frame to its caller, as `CompactStep::take` does in the recorder.
static long take_step(u64 unused, struct walk *walk) {
    struct scratch *scratch = walk->scratch;
    struct header *header = &scratch->header;
    // A caller's step is looked up at its call, which ends just before the return address.
    u64 instruction = header->pc - (header->depth > 0);
    if (header->pc >> ADDRESS_BITS) return STOP;
    if (instruction - scratch->range.start >= scratch->range.length) {
        scratch->range = *range_holding(walk->process, instruction);
        if (instruction - scratch->range.start >= scratch->range.length) return STOP;
    }
    u64 number = cached_step(scratch->range.key + (instruction - scratch->range.start));
    scratch->is_cache_miss = number == 0;
    const struct step *step = &shared.steps[number];
    u32 flags = step->flags;
    if (flags & IS_OUTERMOST) {
        add_frame(scratch, number);
        header->kind = WHOLE;
        return STOP;
    }
    if (!(flags & IS_COMPACT)) return STOP;

    if (flags & IS_FROM_FRAME_POINTER) read_frame_pointer(scratch);
    u64 sp = (flags & IS_FROM_FRAME_POINTER ? header->fp : header->sp) + step->frame_size;
    if (sp < header->sp) return STOP;
    u64 pc = scratch->link;
    if (flags & RETURNS_BY_LINK) {
        if (header->depth > 0) return STOP;
    } else {
        u64 slot = sp - step->return_address;
        if (slot < header->sp) return STOP;
        if ((slot - scratch->window_start) / 8 >= scratch->window_words) move_window(scratch, slot);
        const u64 *return_address = in_window(scratch, slot);
        if (!return_address) return STOP;
        pc = *return_address;
    }
    pc &= walk->process->address_mask;
    if (pc == 0) return STOP;

    // Compilers leave a register's rule standing after the epilogue has popped it.
    u64 fp_slot = sp - step->frame_pointer;
    // On arm64, Go keeps the frame pointer just below the stack.
    if (step->frame_pointer && fp_slot + 8 * is_arm64_kernel() >= header->sp) {
        const u64 *saved = in_window(scratch, fp_slot);
        scratch->fp_slot = saved ? 0 : fp_slot;
        if (saved) header->fp = *saved;
    }
    add_frame(scratch, number);
    header->pc = pc;
    header->sp = sp;
    return GO_ON;
}

static __always_inline long send(struct walk *walk, enum output which) {
    struct scratch *scratch = walk->scratch;
    u64 length = opaque(scratch->header.length);
    if (length > sizeof scratch->payload) return -1;
    scratch->output_error =
        output(walk->context, which, &scratch->header, sizeof scratch->header + length);
    return scratch->output_error;
}

// Copies up to one page of the stack, and first sends the payload as a part if it is full. A read
// fails as a whole, so going by pages gets all there is up to the end of the stack.
static long copy_page(u64 unused, struct walk *walk) {
    struct scratch *scratch = walk->scratch;
    struct header *header = &scratch->header;
    if (header->length > PART_BYTES) {
        u32 kind = header->kind;
        header->kind = PART;
        if (send(walk, WITHOUT_STACK)) return STOP;
        header->kind = kind;
        header->earlier += header->length;
        header->length = 0;
    }
    u64 size = PAGE - scratch->copied_to % PAGE;
    if (size > scratch->copy_end - scratch->copied_to) size = scratch->copy_end - scratch->copied_to;
    size = opaque(size);
    u64 length = opaque(header->length);
    if (size > PAGE || length > PART_BYTES) return STOP;
    if (probe_read_user(scratch->payload + length, size, scratch->copied_to)) return STOP;
    header->length = length + size;
    scratch->copied_to += size;
    return scratch->copied_to == scratch->copy_end ? STOP : GO_ON;
}

// Where the recorder has found a thread's stack to end; 0 if it has not.
static __always_inline u64 stack_end(u32 kernel_tid) {
    u64 entry = shared.stack_ends[kernel_tid & ((1 << THREAD_BITS) - 1)];
    u64 end = entry & ((1ULL << ADDRESS_BITS) - 1);
    return entry >> ADDRESS_BITS == kernel_tid >> THREAD_BITS ? end : 0;
}

// Copies the stack, so that the recorder can finish a walk. `top` is the sample's stack pointer.
static __always_inline void copy_stack(struct walk *walk, u64 top) {
    struct scratch *scratch = walk->scratch;
    struct header *header = &scratch->header;
    u32 limit = shared.copy_size;
    // Some rules need other registers, which are known only at the top. So a walk starts again from
    // there whenever an ordinary copy would have reached this frame.
    if (header->depth == 0 || header->sp - top + LEAST_COPY_ABOVE <= limit) {
        header->kind = COPIED_FROM_TOP;
        header->frames = 0;
        scratch->copied_to = top;
    } else {
        header->kind = COPIED_FROM_MISS;
        read_frame_pointer(scratch);
        scratch->copied_to = header->sp;
    }
    if (shared.is_checking) {
        header->kind = COPIED_FROM_TOP;
        header->frames = header->depth;
        scratch->copied_to = top;
    }
    // A long copy is worth its cost if it will not be needed again for this code, or if there is no
    // chain of frame pointers to go on with.
    const struct process *process = walk->process;
    int may_be_long = scratch->is_cache_miss || header->kind == COPIED_FROM_MISS;
    if (process && (may_be_long || process->has_chainless_code) && process->long_copy_size > limit)
        limit = process->long_copy_size;
    header->copy_limit = limit;
    header->length = header->frames * 8;
    // Other memory mostly follows a thread's stack, so no read would fail at its end.
    u64 to_end = stack_end(header->kernel_tid) - scratch->copied_to;
    scratch->copy_end = scratch->copied_to + (to_end - 1 < limit ? to_end : limit);
    loop(limit / PAGE + 2, copy_page, walk, 0);
    header->is_at_stack_end = scratch->copied_to == stack_end(header->kernel_tid);
}

// Wakes the recorder, unless that has been done since it last read.
static __always_inline void ring_bell(void *context) {
    u64 record = BELL;
    if (!shared.is_bell_armed) return;
    shared.is_bell_armed = 0;
    output(context, TO_WAKE, &record, sizeof record);
}

// Sends the stack of the current thread, and returns the error, if any. `waits` may be null.
static __always_inline long sample_stack(void *context, u64 period, const struct waits *waits) {
    u32 cpu = get_smp_processor_id();
    struct scratch *scratch = map_lookup_elem(&scratches, &cpu);
    if (!scratch) return -1;
    __builtin_memset(scratch, 0, __builtin_offsetof(struct scratch, payload));
    struct header *header = &scratch->header;
    header->period = period;
    if (waits) header->waits = *waits;
    u64 pid_tgid = get_current_pid_tgid();
    header->kernel_pid = pid_tgid >> 32;
    header->kernel_tid = pid_tgid;

    u64 registers = user_registers();
    probe_read_kernel(&header->pc, 8, registers + 8 * PC_WORD);
    probe_read_kernel(&header->sp, 8, registers + 8 * SP_WORD);
    probe_read_kernel(&header->fp, 8, registers + 8 * FP_WORD);
    if (is_arm64_kernel()) probe_read_kernel(&scratch->link, 8, registers + 8 * LINK_WORD);
    u64 top = header->sp;

    struct walk walk = {context, scratch, map_lookup_elem(&processes, &header->kernel_pid)};
    if (walk.process && walk.process->python.interpreters) send_python_frames(&walk);
    if (walk.process) loop(MOST_FRAMES, take_step, &walk, 0);
    header->frames = header->depth;
    header->length = header->frames * 8;
    if (header->kind == WHOLE && !shared.is_checking) return send(&walk, WITHOUT_REGISTERS);

    copy_stack(&walk, top);
    if (!scratch->output_error)
        send(&walk, header->kind == COPIED_FROM_TOP ? WITH_REGISTERS : WITHOUT_REGISTERS);
    // Wake the recorder only if the copy may have been too short, or for a process that it has yet
    // to publish. Other misses can wait for the ring to fill, as their stacks are whole meanwhile.
    int may_be_cut = header->earlier + header->length == header->frames * 8 + header->copy_limit;
    if (walk.process ? may_be_cut : scratch->copied_to != top) ring_bell(context);
    return scratch->output_error;
}

// What a program on a perf event returns. A full ring counts what it loses. After any other failure
// the result is 1, so the event writes its own bare sample, which the recorder counts as lost.
static __always_inline int lets_bare_sample_through(long error) {
    return error != 0 && error != -ENOSPC;
}
