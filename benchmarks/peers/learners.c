/* W1 to W3 in C, tuned for speed alone: sizes are constants, nothing is recorded but the number
 * of finished episodes, and ties go to the first action. Compile with -DWORKLOAD=1, 2 or 3. */
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct { uint64_t s[4]; } Stream;

static inline uint64_t draw(Stream *stream) { /* xoshiro256++ */
    uint64_t *s = stream->s, sum = s[0] + s[3], out = (sum << 23 | sum >> 41) + s[0];
    uint64_t shifted = s[1] << 17;
    s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3], s[2] ^= shifted;
    s[3] = s[3] << 45 | s[3] >> 19;
    return out;
}

static Stream seeded(uint64_t seed) {
    Stream stream = {{seed + 1, 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB}};
    for (int i = 0; i < 20; i++) draw(&stream);
    return stream;
}

static inline double larger(double a, double b) { return __builtin_fmax(a, b); }

#if WORKLOAD == 1
/* One seed's next step waits for its last, so eight take turns, and none of them branches. */
enum { LANES = 8, SIDE = 10, GOAL = SIDE * SIDE - 1, TENTH = (1 << 24) / 10 };

long learn(long seeds, long steps) {
    static const double discount[] = {0, 0.99};
    long successor[SIDE * SIDE * 4], episodes = 0;
    for (int cell = 0; cell <= GOAL; cell++) {
        int x = cell % SIDE, y = cell / SIDE;
        long *to = successor + 4 * cell;
        to[0] = cell - SIDE * (y > 0), to[1] = cell + (x < SIDE - 1);
        to[2] = cell + SIDE * (y < SIDE - 1), to[3] = cell - (x > 0);
    }
    for (long first = 0; first < seeds; first += LANES) {
        double table[LANES][SIDE * SIDE * 4] = {0};
        long cell[LANES] = {0}, action[LANES] = {0};
        Stream streams[LANES];
        for (int lane = 0; lane < LANES; lane++) streams[lane] = seeded(first + lane);
        for (long step = 0; step < steps; step++)
            for (int lane = 0; lane < LANES; lane++) {
                uint64_t bits = draw(streams + lane);
                long slips = (bits >> 40) < 2 * TENTH, explores = (bits >> 16 & 0xFFFFFF) < TENTH;
                long move = action[lane] ^ ((action[lane] ^ (bits & 3)) & -slips);
                long next = successor[4 * cell[lane] + move], going = next != GOAL;
                next &= -going;
                double *q = table[lane] + 4 * next, *old = table[lane] + 4 * cell[lane] + action[lane];
                double left = larger(q[0], q[1]), right = larger(q[2], q[3]);
                long low = q[1] > q[0], high = 2 + (q[3] > q[2]);
                long choices[] = {low, high}, best = choices[right > left];
                *old += 0.1 * (discount[going] * larger(left, right) - 1 - *old);
                action[lane] = best ^ ((best ^ (bits >> 2 & 3)) & -explores);
                cell[lane] = next, episodes += 1 - going;
            }
    }
    return episodes;
}

#else
enum {
    AXES = WORKLOAD - 1, ACTIONS = 2 * AXES + 1, TILINGS = AXES == 1 ? 8 : 14,
    LANES = AXES == 1 ? 8 : 16, /* the tilings, rounded up to whole vectors */
    TILES = TILINGS * (AXES == 1 ? 81 : 81 * 81),
};
#define LAMBDA (AXES == 1 ? 0.9 : 0.95)

/* Delayed traces: a weight is w + owed * e, and a trace is scale * e. */
typedef struct { double *rows, owed, scale; int *live, count; } Traces;

static inline void update(Traces *t, double error, double decay) {
    t->owed += 0.2 / TILINGS * error * t->scale, t->scale *= decay;
    if (t->scale >= 1e-4) return;
    int kept = 0;
    double owed = t->owed, scale = t->scale;
    for (int k = 0; k < t->count; k++) {
        int i = t->live[k];
        double *w = t->rows + i, trace = w[ACTIONS] * scale, kept_or_not[] = {0, trace};
        *w += owed * w[ACTIONS];
        w[ACTIONS] = kept_or_not[trace >= 0.01];
        t->live[kept] = i, kept += trace >= 0.01;
    }
    t->count = kept, t->owed = 0, t->scale = 1;
}

static inline double uniform(Stream *stream) { return (int64_t)(draw(stream) >> 11) * 0x1p-53; }

__attribute__((noinline, flatten)) static long one_seed(long seed, long steps) {
    Stream stream = seeded(seed);
    Traces t = {calloc(TILES * ACTIONS * 2, 8), 0, 1, malloc(4 * (TILES * ACTIONS + 1)), 0};
    double p[AXES], v[AXES], shift[2 * AXES][LANES], expected = 0;
    for (int d = 0; d < 2 * AXES; d++)
        for (int k = 0; k < LANES; k++) shift[d][k] = k * (2 * d + 1) % TILINGS / (double)TILINGS;
    long episodes = 0;
    for (int fresh = 1; steps--; episodes += fresh) {
        int row[LANES], action = 0;
        for (int i = 0; fresh && i < AXES; i++) p[i] = 0.2 * uniform(&stream) - 0.6236, v[i] = 0;
        for (int k = 0; k < LANES; k++) {
            int tile = k;
            for (int i = 0; i < AXES; i++) {
                tile = 9 * tile + (int)((p[i] + 1.2) * (8 / 1.8) + shift[2 * i][k]);
                tile = 9 * tile + (int)((v[i] + 0.07) * (8 / 0.14) + shift[2 * i + 1][k]);
            }
            row[k] = tile * 2 * ACTIONS;
        }
        double q[ACTIONS] = {0};
        for (int k = 0; k < TILINGS; k++)
            for (int a = 0; a < ACTIONS; a++)
                q[a] += t.rows[row[k] + a] + t.owed * t.rows[row[k] + ACTIONS + a];
        double top = q[0];
        for (int a = 1; a < ACTIONS; a++) {
            action ^= (action ^ a) & -(q[a] > top);
            top = larger(q[a], top);
        }
        double luck = uniform(&stream);
        if (luck < 0.1) action = (int)(luck * 10 * ACTIONS) % ACTIONS;
        if (!fresh) update(&t, q[action] - 1 - expected, LAMBDA);

        double owed = t.owed, full = 1 / t.scale;
        int count = t.count;
        expected = 0;
        for (int k = 0; k < TILINGS; k++) {
            double *w = t.rows + row[k] + action, weight = *w + owed * w[ACTIONS];
            t.live[count] = row[k] + action, count += w[ACTIONS] == 0;
            expected += weight, *w = weight - owed * full, w[ACTIONS] = full;
        }
        t.count = count, fresh = 1;
        for (int i = 0; i < AXES; i++) {
            int push = AXES == 1 ? action - 1 : (action == 2 * i + 2) - (action == 2 * i + 1);
            v[i] = v[i] - 0.0025 * cos(3 * p[i]) + 0.001 * push;
            if (__builtin_expect(fabs(v[i]) > 0.07, 0)) v[i] = copysign(0.07, v[i]);
            p[i] += v[i];
            if (p[i] <= -1.2 || p[i] >= 0.6) p[i] = p[i] < 0 ? -1.2 : 0.6, v[i] = 0;
            fresh &= p[i] >= 0.5;
        }
        if (fresh) update(&t, -1 - expected, 0);
    }
    free(t.rows), free(t.live);
    return episodes;
}

long learn(long seeds, long steps) {
    long episodes = 0;
    for (long seed = 0; seed < seeds; seed++) episodes += one_seed(seed, steps);
    return episodes;
}
#endif
