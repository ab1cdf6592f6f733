#include "tests/engine/shim.h"

#include "kernels/transport/sampling.h"

/* Last, because its types have the names of variables in the kernels. */
#include "core/transport/compile/distributions.h"

static const random_stream stream = {.key = {1, 0}};

void shim_philox(const uint32_t counter[4], const uint32_t key[2], uint32_t result[4])
{
    random_words words = {splat_uint(counter[0]), splat_uint(counter[1]), splat_uint(counter[2]),
                          splat_uint(counter[3])};
    words = philox(words, key[0], key[1]);
    /* Odd and even lanes are multiplied apart. */
    result[0] = words.a[0];
    result[1] = words.b[1];
    result[2] = words.c[2];
    result[3] = words.d[3];
}

float shim_uniform(uint32_t bits)
{
    return uniform(splat_uint(bits))[0];
}

void shim_step_uniforms(int history, int step, float uniforms[5])
{
    random_words words = draw(&stream, DRAW_STEP, splat_int(history), splat_int(step));
    vuint each[5] = {words.a, words.b, words.c, words.d, spare_word(words)};
    for (int i = 0; i < 5; i++)
        uniforms[i] = uniform(each[i])[0];
}

void shim_deflected(const float axis[3], float mu, float turns, float direction[3])
{
    vec3 turned =
        deflected((vec3){splat(axis[0]), splat(axis[1]), splat(axis[2])}, splat(mu), splat(turns));
    for (int i = 0; i < 3; i++)
        direction[i] = component(turned, i)[0];
}

bool shim_sample(const model_distribution *law, int count, float *samples)
{
    arena memory = {0};
    word_table table = {0};
    piecewise pieces;
    int32_t offset = 0;
    bool is_ready = make_piecewise(law, &memory, &pieces, NULL) == MOTE_OK &&
                    append_distribution(&table, &pieces, 0.0, 1.0, &offset, NULL) == MOTE_OK &&
                    words_status(&table, NULL) == MOTE_OK;
    for (int i = 0; i < count && is_ready; i++) {
        random_words words = draw(&stream, DRAW_SOURCE, splat_int(i), splat_int(0));
        samples[i] =
            sample_distribution(&table.words->real, splat_int(offset), words.a, words.b)[0];
    }
    words_free(&table);
    arena_free(&memory);
    return is_ready;
}
