// The memory that the recorder shares with the programs. `src/tables.rs` is its other side.

#define MOST_STEPS (1 << 13)
#define MOST_RANGES 64
#define BLOCK_BITS 7
#define BUCKET_BITS 14
#define WAYS 8
#define IMAGE_SPREAD 0x9e37
#define THREAD_BITS 12
#define PYTHON_THREAD_BITS 10
#define PYTHON_CODE_BITS 15
#define SCRATCH_BYTES 37472

enum { IS_COMPACT = 1, IS_FROM_FRAME_POINTER = 2, RETURNS_BY_LINK = 4, IS_OUTERMOST = 8 };

// The rule that leads from a frame to its caller. `return_address` and `frame_pointer` are where
// those are saved, as distances below the caller's stack pointer (the CFA). A step without flags is
// one that only the recorder can take.
struct step {
    u32 frame_size, flags;
    u32 return_address, frame_pointer;
};

// An entry of the step cache: the step of some bytes in a block. `tag` is what the bucket's index
// leaves of the block's key.
struct entry {
    u32 tag;
    u8 first, length;
    u16 step;
};

struct shared {
    u64 copy_size;
    // Whether every sample has both its walk and its copy.
    u64 is_checking;
    // Whether a program may wake the recorder. The recorder sets this, and `ring_bell` clears it.
    u64 is_bell_armed;
    // The period of the wall clock, if there is one.
    u64 wall_period_ns;
    // This puts each bucket in one line of the processor's cache.
    u64 padding[4];
    // Indexed by the low bits of a thread's id. An entry has the id's other bits at the top, and in
    // its low 48 bits where the thread's stack ends.
    u64 stack_ends[1 << THREAD_BITS];
    // Indexed in the same way. An entry has a tag at the top, and in its low 48 bits the address of
    // the thread's `PyThreadState`.
    u64 python_threads[1 << PYTHON_THREAD_BITS];
    // The keys of the code objects that have been sent, indexed by their low bits.
    u64 python_codes[1 << PYTHON_CODE_BITS];
    struct step steps[MOST_STEPS];
    // The step cache, which is set-associative. Files are cut into blocks, and neighbouring blocks
    // have neighbouring buckets, as code that lies together mostly runs together. The newest entry
    // of a bucket comes first.
    struct entry cache[1 << BUCKET_BITS][WAYS];
};

// A mapping of a file, with the key that its first byte has in the step cache.
struct range {
    u64 start, length, key;
};

// How the first frame of a call of the C evaluator is marked, as in `EntryMark`.
enum { EVERY_FRAME, FLAG, OWN_FRAME };

// The CPython in a process. Most fields are the offsets of `PythonLayout`, which explains them.
struct python {
    // The address of the pointer to its first interpreter; 0 if there is no Python.
    u64 interpreters;
    // Tells this Python from all others. A forked child keeps it.
    u64 number;
    u64 next_interpreter, first_thread, next_thread, thread_id;
    u64 innermost_frame, has_c_frames, frame_in_c_frame;
    u64 frame_size, caller, code, instruction, entry_style, entry_mark, entry_owner;
    u64 code_size, name, file, first_line, line_table, bytecode;
    // Where the characters of a `str` start: at index 1 if it is all ASCII, and else at index 0.
    u64 text_starts[2];
};

struct process {
    // The bits of a return address that are not its authentication code.
    u64 address_mask;
    u32 long_copy_size;
    // Whether it generates code that keeps no frame pointers.
    u32 has_chainless_code;
    struct python python;
    // In order of address. The unused ones are empty, and start above all the others.
    struct range ranges[MOST_RANGES];
};

// The loader puts its maps in place of these.
extern struct shared shared;
extern u8 processes, scratches, outputs, threads, successor;
