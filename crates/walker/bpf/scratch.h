// The working memory for one sample. Each CPU has its own.

#define PAGE 4096
// A record holds this much of a sample's frames and copy, or up to a page more.
#define PART_BYTES (32 << 10)
#define MOST_FRAMES (PART_BYTES / 8)
// A frame's word has the number of its step in the bits that a user address does not need.
#define ADDRESS_BITS 48
#define OBJECT_WORDS 32

// The characters of a Python `str`.
struct text {
    u64 start, size, width;
};

struct python_walk {
    // The next interpreter, and the next thread state or frame.
    u64 interpreter, next;
    // The best thread state so far, and how far its thread's `pthread_t` is above the stack pointer.
    u64 state, distance;
    u64 anchor, count;
    // The latest code object, and what was found of it. The next frame often has the same code or
    // file.
    u64 code, key, file_object, file_hash;
    struct text name, file;
    // How many bytes of names and lines the code object's record has so far.
    u64 appended;
    // Buffers for reads of the process's memory.
    u64 word, object[OBJECT_WORDS];
};

// The verifier follows no values through map memory, so keeping the loops'
// state here lets it check each loop once.
struct scratch {
    // The link register, on arm64.
    u64 link;
    // Where the frame pointer was saved, if it has not been read yet; else 0.
    u64 fp_slot;
    // The mapping of the latest frame.
    struct range range;
    // Whether the walk stopped at a step that the cache lacks, and that the recorder can add.
    u64 is_cache_miss;
    // The part of the stack that the last page of `payload` holds during the walk.
    u64 window_start, window_words;
    u64 copied_to, copy_end;
    long output_error;
    struct header header;
    u8 payload[PART_BYTES + PAGE];
    struct python_walk python;
    // Set while a uprobe, which can be preempted, uses this structure.
    u64 is_taken;
};
_Static_assert(sizeof(struct scratch) == SCRATCH_BYTES, "the loader has this size too");

// The argument that the bodies of loops get.
struct walk {
    void *context;
    struct scratch *scratch;
    const struct process *process;
};
