#include "jnitest.h"

int variable = 42;

typedef double mixed_function(_Bool z, int8_t b, uint16_t c, int16_t s, int i, long j, float f, double d, void *p, float f2,
                              double d2, float f3, double d3, float f4, double d4, float f5, double d5, int8_t b2,
                              int16_t s2, int i2, long j2);

double mixed(_Bool z, int8_t b, uint16_t c, int16_t s, int i, long j, float f, double d, void *p, float f2, double d2,
             float f3, double d3, float f4, double d4, float f5, double d5, int8_t b2, int16_t s2, int i2, long j2) {
    SAY("%d %d %d %d %d %ld %g %g %p %g %g %g %g %g %g %g %g %d %d %d %ld", z, b, c, s, i, j, f, d, p, f2, d2, f3, d3, f4, d4,
        f5, d5, b2, s2, i2, j2);
    return d5;
}

double call_mixed(mixed_function *f) {
    return f(1, -2, 0xff03, -4, -5, -6L << 40, 7.5f, 8.5, (void *)9, 10.5f, 11.5, 12.5f, 13.5, 14.5f, 15.5, 16.5f, 17.5, -18,
             -19, -20, 21);
}

long identity(long bits) { return bits; }

#define STRUCT(name, members) \
    struct name members; \
    struct name pass_##name(struct name s, struct name (*change)(int, struct name, double)) { \
        for (size_t i = 0; i < sizeof s; i++) ((char *)&s)[i] *= 2; \
        return change(1, s, 10); \
    }
STRUCT(bytes, { char a[3]; })
STRUCT(longs, { long a; long b; })
STRUCT(floats, { float a; float b; float c; })
STRUCT(both, { double a; int b; float c; })
STRUCT(doubles, { double a[4]; })
STRUCT(large, { int a[11]; })

int fail_with(int error) {
    errno = error;
    return -1;
}

long add_to_each(int *ints, int count, int addend) {
    long total = 0;
    for (int i = 0; i < count; i++) total += ints[i] += addend;
    return total;
}

int call(int (*f)(int), int argument) { return f(argument); }

static int calls_each;

static void *call_often(void *f) {
    for (int i = 0; i < calls_each; i++) REQUIRE(call(f, i) > 0);
    return NULL;
}

void call_from_threads(int (*f)(int), int calls) {
    pthread_t threads[4];
    calls_each = calls;
    for (int i = 0; i < 4; i++) REQUIRE(pthread_create(&threads[i], NULL, call_often, f) == 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}
