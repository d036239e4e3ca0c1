/* intrinsics_keccak.c: the permutation of SHA-3 (FIPS 202, section 3). */
#include "native/intrinsic_stream.h"

enum { SIDE = 5, LANES = SIDE * SIDE, ROUNDS = 24 };

static ALWAYS_INLINE uint64_t rotate(uint64_t lane, int distance)
{
    return lane << distance | lane >> (-distance & 63);
}

/* Algorithm 2: the lanes are visited in a fixed cycle, each turned by the next triangular number. */
static ALWAYS_INLINE int rotation_of(int wanted_x, int wanted_y)
{
    int x = 1, y = 0, distance = 0;
    UNROLLED_FOR (step, LANES - 1) {
        if (x == wanted_x && y == wanted_y)
            distance = (step + 1) * (step + 2) / 2 % 64;
        int next_y = (2 * x + 3 * y) % SIDE;
        x = y, y = next_y;
    }
    return distance;
}

static ALWAYS_INLINE void apply_round(uint64_t *restrict to, const uint64_t *restrict from, uint64_t constant)
{
    uint64_t parities[SIDE] = {}, effects[SIDE], row[SIDE];
    UNROLLED_FOR (i, LANES)
        parities[i % SIDE] ^= from[i];
    UNROLLED_FOR (x, SIDE)
        effects[x] = parities[(x + SIDE - 1) % SIDE] ^ rotate(parities[(x + 1) % SIDE], 1);
    UNROLLED_FOR (y, SIDE) {
        UNROLLED_FOR (x, SIDE) {
            int column = (x + 3 * y) % SIDE;
            row[x] = rotate(from[SIDE * x + column] ^ effects[column], rotation_of(column, x));
        }
        UNROLLED_FOR (x, SIDE)
            to[SIDE * y + x] = row[x] ^ (~row[(x + 1) % SIDE] & row[(x + 2) % SIDE]) ^ (x || y ? 0 : constant);
    }
}

__attribute__((target("bmi,bmi2"))) static void permute(uint64_t *state, const uint64_t *constants)
{
    uint64_t between[LANES];
    for (int round = 0; round < ROUNDS; round += 2) {
        apply_round(between, state, constants[round]);
        apply_round(state, between, constants[round + 1]);
    }
}

INTRINSIC(keccak)
{
    if (!known.SHA3 || !CPU_FEATURE_ACTIVE(BMI1) || !CPU_FEATURE_ACTIVE(BMI2))
        return INTRINSIC_DECLINED;
    uint64_t *state = array_field(argument_receiver(arguments), offset_of.SHA3_state, 0, LANES * sizeof(uint64_t));
    const uint64_t *constants = array_field(class_mirror(known.SHA3), offset_of.SHA3_RC_CONSTANTS, 3, ROUNDS);
    if (!state || !constants)
        return INTRINSIC_DECLINED;
    permute(state, constants);
    return done_void();
}

/* Later updates of JDK 17 keep the lanes in local variables, and their class stays unknown. */
BUILTINS("sun/security/provider/SHA3", {"keccak", "()V", nullptr, keccak});
