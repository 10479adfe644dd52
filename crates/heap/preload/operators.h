// Hooks for C++'s `operator new` and `operator delete`. The C++ library's operators call `malloc`,
// but those of jemalloc, tcmalloc and mimalloc do not.
//
// Every form has up to three arguments in registers, so one type serves to pass them all on.

#if defined __x86_64__ || defined __aarch64__

typedef void *(*operator)(uintptr_t, uintptr_t, uintptr_t);
#define UNUSED(name) __attribute__((unused)) uintptr_t name

// Finds the next definition of an operator. If only a plugin uses C++ there is none, and
// `otherwise` takes its place.
static __attribute__((noinline, cold)) operator find_operator(const char *name, operator otherwise) {
    start();
    int error = errno;
    bool was_busy = thread.is_busy;
    thread.is_busy = true;
    operator found = dlsym(RTLD_NEXT, name);
    if (!found) dlerror();
    thread.is_busy = was_busy;
    errno = error;
    return found ? found : otherwise;
}

// Passes a failed `new` to the plugin's C++ library, as only that can call the new-handler and
// throw `std::bad_alloc`.
static __attribute__((cold)) void *out_of_memory(const char *name, uintptr_t size, uintptr_t align) {
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
    if (!library) library = dlopen("libc++.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!library) library = dlopen("libstdc++.so.6", RTLD_LAZY);
    operator own = library ? dlsym(library, name) : 0;
    if (!own) abort();
    return own(size, align, 0);
}

static void *new_or_null(uintptr_t size, UNUSED(second), UNUSED(third)) {
    return malloc(size + !size);
}

static void *aligned_new_or_null(uintptr_t size, uintptr_t align, UNUSED(third)) {
    void *block;
    return posix_memalign(&block, align < sizeof block ? sizeof block : align, size + !size) ? 0 : block;
}

static void *plain_new(uintptr_t size, UNUSED(second), UNUSED(third)) {
    return new_or_null(size, 0, 0) ?: out_of_memory("_Znwm", size, 0);
}

static void *aligned_new(uintptr_t size, uintptr_t align, UNUSED(third)) {
    return aligned_new_or_null(size, align, 0) ?: out_of_memory("_ZnwmSt11align_val_t", size, align);
}

static void *plain_delete(uintptr_t block, UNUSED(second), UNUSED(third)) {
    free((void *)block);
    return 0;
}

#define NEXT_OPERATOR(name, otherwise)     \
    static _Atomic operator known;         \
    operator next_operator = known ?: (known = find_operator(#name, otherwise))

#define NEW(name, otherwise)                                                    \
    EXPORT void *name(uintptr_t size, uintptr_t second, uintptr_t third) {      \
        NEXT_OPERATOR(name, otherwise);                                         \
        uint64_t before = thread.random;                                        \
        return allocated(next_operator(size, second, third), size, before);     \
    }

#define DELETE(name)                                                            \
    EXPORT void name(uintptr_t block, uintptr_t second, uintptr_t third) {      \
        NEXT_OPERATOR(name, plain_delete);                                      \
        releasing((void *)block);                                               \
        next_operator(block, second, third);                                    \
    }

// In these mangled names, `w` and `l` are the forms for one object, and `a` those for an array.
#define NEW_FORMS(one_or_array)                                  \
    NEW(_Zn##one_or_array##m, plain_new)                         \
    NEW(_Zn##one_or_array##mRKSt9nothrow_t, new_or_null)         \
    NEW(_Zn##one_or_array##mSt11align_val_t, aligned_new)        \
    NEW(_Zn##one_or_array##mSt11align_val_tRKSt9nothrow_t, aligned_new_or_null)

#define DELETE_FORMS(one_or_array)                       \
    DELETE(_Zd##one_or_array##Pv)                        \
    DELETE(_Zd##one_or_array##Pvm)                       \
    DELETE(_Zd##one_or_array##PvRKSt9nothrow_t)          \
    DELETE(_Zd##one_or_array##PvSt11align_val_t)         \
    DELETE(_Zd##one_or_array##PvmSt11align_val_t)        \
    DELETE(_Zd##one_or_array##PvSt11align_val_tRKSt9nothrow_t)

NEW_FORMS(w)
NEW_FORMS(a)
DELETE_FORMS(l)
DELETE_FORMS(a)

#endif
