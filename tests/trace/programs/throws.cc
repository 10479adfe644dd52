// Exceptions that cross timed functions, and a switch that must not pass for a tail call.
#include <cstdio>
#include <stdexcept>
#include <unistd.h>
#include "burn.h"

namespace shop {
KEEP int check(int order) { if (order % 2) throw std::runtime_error("odd"); usleep(1000); return order; }
KEEP int sell(int order) { return check(order) + 1; }
KEEP int serve(int order) { try { return sell(order); } catch (const std::exception &) { return 0; } }
KEEP int pick(int order, volatile int *cell) {
    switch (order) {
    case 0: *cell += 3; break;
    case 1: *cell *= 5; break;
    case 2: *cell ^= 7; break;
    case 3: *cell -= 9; break;
    case 4: *cell <<= 1; break;
    case 5: *cell |= 64; break;
    }
    return *cell;
}
KEEP int relay(int (*next)(int)) { return next(0); }
}

int main() {
    int sum = 0, cell = 0;
    for (int order = 0; order < 10; order++) sum += shop::serve(order), shop::pick(order, &cell);
    shop::relay([](int order) { return order; });
    std::fprintf(stderr, "sum %d\n", sum);
}
