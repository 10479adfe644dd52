// What the programs use of the kernel, by the numbers of bpf-helpers(7). With no other header, the
// object is the same wherever it is built.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;

#define __always_inline inline __attribute__((always_inline))
#define SECTION(name) __attribute__((section(name), used))

#define ENOSPC 28
// What the body of a `loop` returns.
enum { GO_ON, STOP };

static void *(*const map_lookup_elem)(void *map, const void *key) = (void *)1;
static long (*const map_update_elem)(void *map, const void *key, const void *value,
                                     u64 flags) = (void *)2;
static long (*const map_delete_elem)(void *map, const void *key) = (void *)3;
static u64 (*const ktime_get_ns)(void) = (void *)5;
static u32 (*const get_prandom_u32)(void) = (void *)7;
static u32 (*const get_smp_processor_id)(void) = (void *)8;
static long (*const tail_call)(void *context, void *programs, u32 index) = (void *)12;
static u64 (*const get_current_pid_tgid)(void) = (void *)14;
static long (*const perf_event_output)(void *context, void *map, u64 index, void *data,
                                       u64 size) = (void *)25;
static u64 (*const get_current_task)(void) = (void *)35;
static long (*const probe_read_user)(void *to, u32 size, u64 from) = (void *)112;
static long (*const probe_read_kernel)(void *to, u32 size, u64 from) = (void *)113;
static void *(*const get_current_task_btf)(void) = (void *)158;
static u64 (*const get_attach_cookie)(void *context) = (void *)174;
static u64 (*const task_pt_regs)(void *task) = (void *)175;
static long (*const loop)(u32 times, void *body, void *argument, u64 flags) = (void *)181;

// A number that the loader fills in. The verifier sees a constant, and drops any code that it rules
// out.
#define LOADED(name) ({ u64 value; asm("%0 = " #name " ll" : "=r"(value)); value; })

static __always_inline u64 is_arm64_kernel(void) {
    return LOADED(is_arm64);
}

// The address of the registers with which the current thread entered the kernel.
static __always_inline u64 user_registers(void) {
    return task_pt_regs(get_current_task_btf());
}

// Where the user registers are in `struct pt_regs`, in words. Only arm64 has a link register.
#define PC_WORD (is_arm64_kernel() ? 32 : 16)
#define SP_WORD (is_arm64_kernel() ? 31 : 19)
#define FP_WORD (is_arm64_kernel() ? 29 : 4)
#define LINK_WORD 30

// The period follows the registers in `struct bpf_perf_event_data`. The verifier wants its offset in
// the very instruction that loads it.
static __always_inline u64 sample_period(void *context) {
    u64 period;
    if (is_arm64_kernel())
        asm volatile("%0 = *(u64 *)(%1 + 272)" : "=r"(period) : "r"(context));
    else
        asm volatile("%0 = *(u64 *)(%1 + 168)" : "=r"(period) : "r"(context));
    return period;
}

// Hides what the compiler knows of a value, so that it keeps the checks that the verifier needs.
static __always_inline u64 opaque(u64 value) {
    asm volatile("" : "+r"(value));
    return value;
}

// Compares numbers below 2^63 without a branch, as each branch would double the verifier's work.
static __always_inline u64 all_ones_if_below(u64 left, u64 right) {
    return -opaque(opaque(left - right) >> 63);
}
