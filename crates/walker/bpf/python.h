// Reads the Python frames of the current thread, which are on the heap and gone microseconds later.
//
// A frame goes out as the key of its code object and the offset of its instruction. The names and the
// line table of a code object go out when its key is first met, as it may be freed before the recorder
// could look. `record/src/runtimes/python/objects.rs` reads the same structures from outside.

#define MOST_THREAD_STATES 4096
// The first part of `payload` gathers the frames, and the rest holds a code object.
#define MOST_PYTHON_FRAMES 1024
#define CODE_RECORD_START (MOST_PYTHON_FRAMES * sizeof(struct python_frame))
#define MOST_TEXT_BYTES 2048
#define MOST_LINE_TABLE_BYTES 16000
// A thread's `pthread_t` lies at the top of its stack. Only its own can be this near above its
// stack pointer.
#define NEAR_ABOVE_STACK (512 << 10)

// These offsets are the same in all versions.
#define OBJECT_SIZE 16
#define BYTES_DATA 32

// The word at an offset of the object that was read last. A narrower field is its low bits.
static __always_inline u64 field(struct python_walk *py, u64 offset) {
    return py->object[opaque(offset / 8) & (OBJECT_WORDS - 1)] >> offset % 8 * 8;
}

static __always_inline long read_object(struct python_walk *py, u64 address, u64 size) {
    return probe_read_user(py->object, opaque(size) & (8 * OBJECT_WORDS - 1), address);
}

// Reads a word of the process. A failed read gives 0.
static __always_inline u64 word_at(struct python_walk *py, u64 address) {
    probe_read_user(&py->word, 8, address);
    return py->word;
}

// The innermost frame of a thread state. In the versions that have a `_PyCFrame`, that becomes the
// anchor.
static __always_inline u64 innermost_frame(struct walk *walk, u64 state) {
    const struct python *python = &walk->process->python;
    struct python_walk *py = &walk->scratch->python;
    u64 found = word_at(py, state + python->innermost_frame);
    if (!python->has_c_frames) return found;
    py->anchor = found;
    return word_at(py, found + python->frame_in_c_frame);
}

// One step of the search through the thread states of all interpreters, newest first. It looks for
// the state whose `pthread_t` is nearest above the stack pointer. The main thread's `pthread_t` is
// elsewhere, but its state is the oldest.
static long try_thread_state(u64 unused, struct walk *walk) {
    const struct python *python = &walk->process->python;
    struct header *header = &walk->scratch->header;
    struct python_walk *py = &walk->scratch->python;
    u64 state = py->next;
    if (!state) {
        if (!py->interpreter) return STOP;
        py->next = word_at(py, py->interpreter + python->first_thread);
        py->interpreter = word_at(py, py->interpreter + python->next_interpreter);
        return GO_ON;
    }
    py->next = word_at(py, state + python->next_thread);
    if (header->kernel_tid == header->kernel_pid) {
        if (!py->next && !py->interpreter) py->state = state;
        py->distance = 0;
        return GO_ON;
    }
    u64 distance = word_at(py, state + python->thread_id) - header->sp;
    if ((long)distance < 0 || distance > py->distance) return GO_ON;
    // A thread has a state in each interpreter that it has entered.
    if (distance == py->distance && !innermost_frame(walk, state)) return GO_ON;
    py->distance = distance;
    py->state = state;
    return GO_ON;
}

// The current thread's innermost frame, or 0. Its thread state is cached in `python_threads`.
static __always_inline u64 find_innermost_frame(struct walk *walk) {
    const struct python *python = &walk->process->python;
    struct header *header = &walk->scratch->header;
    struct python_walk *py = &walk->scratch->python;
    u32 tid = header->kernel_tid;
    u64 *known = &shared.python_threads[tid & ((1 << PYTHON_THREAD_BITS) - 1)];
    u64 tag = (u16)((tid >> PYTHON_THREAD_BITS) + python->number * 0x9e37);
    u64 state = *known & ((1ULL << ADDRESS_BITS) - 1);
    if (*known >> ADDRESS_BITS == tag &&
        (tid == header->kernel_pid ||
         word_at(py, state + python->thread_id) - header->sp < NEAR_ABOVE_STACK)) {
        u64 frame = innermost_frame(walk, state);
        if (frame) return frame;
    }
    py->interpreter = word_at(py, python->interpreters);
    py->next = py->state = 0;
    py->distance = -1;
    loop(MOST_THREAD_STATES, try_thread_state, walk, 0);
    if (!py->state) return 0;
    *known = tag << ADDRESS_BITS | py->state;
    return innermost_frame(walk, py->state);
}

static __always_inline u64 mix(u64 hash, u64 word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

// Finds the characters of a `str`, and returns a hash of their number and of their last 32 bytes.
static __always_inline u64 find_text(struct walk *walk, u64 object, struct text *text) {
    const struct python *python = &walk->process->python;
    struct python_walk *py = &walk->scratch->python;
    probe_read_user(py->object, 24, object + OBJECT_SIZE);
    // The state's bits 2 to 4 are the bytes in a character, bit 5 says that those follow the object,
    // and bit 6 that they are ASCII.
    u64 length = py->object[0], state = py->object[2];
    text->width = (state >> 2 & 7) * (state >> 5 & 1);
    text->size = length * text->width;
    text->start = object + python->text_starts[opaque(state >> 6) & 1];
    probe_read_user(py->object, 32, text->start + text->size - 32);
    return mix(mix(mix(mix(length, py->object[0]), py->object[1]), py->object[2]), py->object[3]);
}

// Appends up to `most` bytes to the record of a code object, and returns how many.
static __always_inline u32 append(struct python_walk *py, u8 *to, u64 from, u64 size, u64 most) {
    u64 used = opaque(py->appended);
    size = opaque(size < most ? size : most);
    if (used > 2 * MOST_TEXT_BYTES || size > most || probe_read_user(to + used, size, from)) return 0;
    py->appended += size;
    return size;
}

static __always_inline long send_code(struct walk *walk, u64 line_table, u32 first_line) {
    struct python_walk *py = &walk->scratch->python;
    struct python_code *record = (void *)(walk->scratch->payload + CODE_RECORD_START);
    u8 *bytes = (u8 *)(record + 1);
    *record = (struct python_code){PYTHON_CODE, py->name.width, py->file.width, first_line, py->key};
    py->appended = 0;
    record->name_size = append(py, bytes, py->name.start, py->name.size, MOST_TEXT_BYTES);
    record->file_size = append(py, bytes, py->file.start, py->file.size, MOST_TEXT_BYTES);
    u64 table_size = word_at(py, line_table + OBJECT_SIZE);
    record->line_table_size =
        append(py, bytes, line_table + BYTES_DATA, table_size, MOST_LINE_TABLE_BYTES);
    u64 size = opaque(py->appended);
    if (size > 2 * MOST_TEXT_BYTES + MOST_LINE_TABLE_BYTES) return -1;
    return output(walk->context, WITHOUT_STACK, record, sizeof *record + size);
}

// Computes the key of a code object, and sends the object if that key is new. The addresses of a
// freed code object and of its names are used again, so the key also hashes the characters of the
// names.
static __always_inline long find_key(struct walk *walk, u64 code) {
    const struct python *python = &walk->process->python;
    struct python_walk *py = &walk->scratch->python;
    if (read_object(py, code, python->code_size)) return -1;
    u64 name = field(py, python->name), file = field(py, python->file);
    u64 line_table = field(py, python->line_table);
    u32 first_line = field(py, python->first_line);
    u64 key = mix(mix(mix(python->number, code), line_table), first_line);
    key = mix(key, field(py, OBJECT_SIZE));
    if (file != py->file_object) py->file_hash = find_text(walk, file, &py->file);
    py->file_object = file;
    py->code = code;
    py->key = mix(mix(key, py->file_hash), find_text(walk, name, &py->name));
    u64 *sent = &shared.python_codes[py->key & ((1 << PYTHON_CODE_BITS) - 1)];
    if (*sent != py->key && !send_code(walk, line_table, first_line)) *sent = py->key;
    return 0;
}

static __always_inline struct python_frame *frame_at(struct scratch *scratch, u64 index) {
    return (struct python_frame *)scratch->payload + (opaque(index) & (MOST_PYTHON_FRAMES - 1));
}

// One step along the chain of frames, which appends a frame to the payload.
static long read_python_frame(u64 unused, struct walk *walk) {
    const struct python *python = &walk->process->python;
    struct python_walk *py = &walk->scratch->python;
    u64 address = py->next;
    if (read_object(py, address, python->frame_size)) return STOP;
    u8 mark = field(py, python->entry_mark);
    u64 caller = field(py, python->caller), instruction = field(py, python->instruction);
    // From 3.14 on, the lowest bits of a reference are a tag.
    u64 code = field(py, python->code) & ~7;
    if (python->entry_style == OWN_FRAME && mark == python->entry_owner) {
        if (!py->anchor) py->anchor = address;
        if (py->count) frame_at(walk->scratch, py->count - 1)->is_entry = 1;
    } else {
        if (py->count == MOST_PYTHON_FRAMES || (code != py->code && find_key(walk, code))) return STOP;
        if (python->entry_style != EVERY_FRAME) instruction -= code + python->bytecode;
        u32 is_entry = python->entry_style == EVERY_FRAME || (python->entry_style == FLAG && mark);
        *frame_at(walk->scratch, py->count++) = (struct python_frame){py->key, instruction, is_entry};
    }
    py->next = caller;
    return caller ? GO_ON : STOP;
}

// Sends the frames ahead of their sample, and says in the sample's header whether that worked.
static __always_inline void send_python_frames(struct walk *walk) {
    struct scratch *scratch = walk->scratch;
    struct header *header = &scratch->header;
    struct python_walk *py = &scratch->python;
    py->anchor = py->count = py->code = py->file_object = 0;
    py->next = find_innermost_frame(walk);
    if (py->next) loop(2 * MOST_PYTHON_FRAMES, read_python_frame, walk, 0);
    // The record's head must precede the frames, so it borrows the end of the sample's header.
    struct python_frames *record = (struct python_frames *)scratch->payload - 1;
    struct python_frames displaced = *record;
    u64 count = opaque(py->count);
    if (count > MOST_PYTHON_FRAMES) return;
    u64 anchor_height = py->anchor ? py->anchor - header->sp : 0;
    *record = (struct python_frames){PYTHON_FRAMES, !py->next, count, walk->process->python.number,
                                     anchor_height};
    u64 size = sizeof *record + count * sizeof(struct python_frame);
    long error = output(walk->context, WITHOUT_STACK, record, size);
    *record = displaced;
    header->has_python_frames = !error;
}
