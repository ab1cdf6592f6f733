/* The transport kernels' sampling routines, one value at a time. */
#ifndef MOTE_TESTS_ENGINE_SHIM_H
#define MOTE_TESTS_ENGINE_SHIM_H

#include "core/transport/model.h"

void shim_philox(const uint32_t counter[4], const uint32_t key[2], uint32_t result[4]);
float shim_uniform(uint32_t bits);

/* The five uniforms of one step: from the four words, and from their spare bits. */
void shim_step_uniforms(int history, int step, float uniforms[5]);

void shim_deflected(const float axis[3], float mu, float turns, float direction[3]);

/* Compiles the distribution as a run does, and draws from it. Returns false on failure. */
bool shim_sample(const model_distribution *law, int count, float *samples);

#endif
