// What the programs send to the recorder. `crates/wire/src/walked.rs` reads it.

enum kind {
    // Only wakes the recorder.
    BELL,
    // The start of a payload that is too large for one record.
    PART,
    // A stack that was walked to the thread's entry.
    WHOLE,
    // A walk that stopped at a cache miss, with a copy of the stack from its top.
    COPIED_FROM_TOP,
    // The frames up to a cache miss, with a copy of the stack from there.
    COPIED_FROM_MISS,
    // A header alone, which is sent for its `waits`.
    WITHOUT_WALK,
    // A sample of the stand-in, to which the kernel adds its own copy of the stack.
    ORDINARY,
    // A `struct python_code`.
    PYTHON_CODE,
    // A `struct python_frames`.
    PYTHON_FRAMES,
    // The address of the block that the thread's last sample announced.
    HEAP_ALLOCATED,
    // That block's release will not be reported, as the map of blocks is full.
    HEAP_UNFOLLOWED,
    // A sampled block is about to be freed.
    HEAP_FREED,
    // The sample of an allocation could not be taken.
    HEAP_LOST
};

// Why a record of the wall clock is sent; 0 in ordinary samples. `Occasion` in `walked.rs` explains
// each.
enum occasion { RUNNING = 1, LEAVING, BACK, BACK_FROM_LONG_WAIT, BACK_FROM_SHORT_WAIT, EXITING };

// The two parts of a wait, in nanoseconds: until the wake-up, and from then until there is a CPU.
struct parts {
    u64 blocked, runnable;
};

struct waits {
    u64 occasion;
    // The thread's key in `threads`.
    u64 task;
    // The sum of all the thread's short waits that had no `LEAVING` record.
    struct parts skipped;
    // What this record stands for, if the thread is back.
    struct parts wait;
};

// Stands in the place of `struct waits` in the records of locks. A return has its result as `value`.
enum { FUTEX_CALL = EXITING + 1, FUTEX_RETURN };
struct futex {
    u64 occasion, address, operation, value, unused[2];
};
_Static_assert(sizeof(struct futex) == sizeof(struct waits), "one is sent as the other");

// The start of each record of a sample.
struct header {
    u16 kind;
    // Whether the copy stops where the recorder has said that the stack does.
    u8 is_at_stack_end;
    // Whether the latest record of Python frames is this sample's.
    u8 has_python_frames;
    u32 kernel_pid;
    u64 period;
    // Where the walk stands: its registers, and how many frames lie behind it.
    u64 pc, sp, fp;
    u32 depth;
    // The payload is `frames` words and then the copy. `earlier` bytes of it went out as parts.
    u32 frames, earlier, length;
    u32 copy_limit;
    u32 kernel_tid;
    struct waits waits;
};

// A code object. Its name, its file and its line table follow. A width is the bytes in a character.
struct python_code {
    u16 kind;
    u8 name_width, file_width;
    u32 first_line;
    u64 key;
    u32 name_size, file_size;
    u64 line_table_size;
};

struct python_frame {
    u64 key;
    u32 instruction, is_entry;
};

// The head of a sample's Python frames, which follow it, innermost first.
struct python_frames {
    u16 kind, is_whole;
    u32 count;
    u64 python_number;
    // How far above the stack pointer the innermost evaluator has a structure of its own; 0 if unknown.
    u64 anchor_height;
};

// The perf events that records go through. They differ in what the kernel adds, and in their rings.
// `Output` in `src/lib.rs` explains each.
enum output { WITHOUT_STACK, WITHOUT_REGISTERS, WITH_REGISTERS, WITH_COPY, TO_WAKE, OUTPUTS_PER_CPU };

static __always_inline long output(void *context, enum output which, void *data, u64 size) {
    u64 index = get_smp_processor_id() * OUTPUTS_PER_CPU + which;
    return perf_event_output(context, &outputs, index, data, size);
}
