// All our BPF programs, each in a section of its own. One object serves x86-64 and arm64, and
// `make bpf` rebuilds it.

#include "kernel.h"
#include "tables.h"
#include "records.h"
#include "scratch.h"
#include "python.h"
#include "walk.h"
#include "heap.h"
#include "waits.h"
#include "locks.h"

// Runs in place of each sample of an event.
SECTION("sample") int on_sample(void *context) {
    return lets_bare_sample_through(sample_stack(context, sample_period(context), 0));
}

// The verifier takes milliseconds over `on_sample`, and the target must not wait for that. So the
// events get this stand-in. It makes a tail call to `on_sample` once that is loaded, and sends
// ordinary samples until then.
SECTION("stand_in") int on_early_sample(void *context) {
    tail_call(context, &successor, 0);
    // These calls have no effect. A kernel that is too old for `on_sample` refuses them too, so we
    // find that out at once.
    user_registers();
    u32 nobody = 0;
    map_lookup_elem(&processes, &nobody);
    struct header header = {ORDINARY, .period = sample_period(context)};
    return lets_bare_sample_through(output(context, WITH_COPY, &header, sizeof header));
}
