// Builds traces, in every configuration that the explorer offers.
#ifndef MOTE_TESTS_TRACE_TRACES_H
#define MOTE_TESTS_TRACE_TRACES_H

#include "mote/trace.h"

#include <gmock/gmock.h>

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

// Millions of facts are checked, which GoogleTest's own macros would take minutes over.
#define REQUIRE(fact) ((fact) ? void() : broken(__LINE__, #fact))

[[noreturn]] inline void broken(int line, const char *fact)
{
    throw std::runtime_error("line " + std::to_string(line) + " is false: " + fact);
}

inline const char *const kernel_names[] = {"vec_add", "invert", "reduce_sum", "transport"};

struct configuration {
    int kernel;
    std::array<int, 2> global, local;
    int units = 2, lanes = 4;

    int items() const
    {
        return global[0] * global[1];
    }

    int group_size() const
    {
        return local[0] * local[1];
    }

    int groups() const
    {
        return items() / group_size();
    }

    // OpenCL 1.2, section 3.2: global id = group id * local size + local id, in each dimension.
    int item(int group, int local_id) const
    {
        const int across = global[0] / local[0];
        return (group / across * local[1] + local_id / local[0]) * global[0] +
               group % across * local[0] + local_id % local[0];
    }

    mote_trace_settings settings() const
    {
        mote_trace_settings made = mote_trace_default_settings();
        const int dimensions = kernel == MOTE_TRACE_INVERT ? 2 : 1;
        made.kernel = kernel;
        made.global = {dimensions, {1.0 * global[0], 1.0 * global[1]}};
        made.local = {dimensions, {1.0 * local[0], 1.0 * local[1]}};
        made.units = units;
        made.lanes = lanes;
        return made;
    }

    std::string name() const
    {
        return std::string(kernel_names[kernel]) + " global " + testing::PrintToString(global) +
               " local " + testing::PrintToString(local) + " units " + std::to_string(units) +
               " lanes " + std::to_string(lanes);
    }
};

inline std::vector<configuration> every_ndrange(int kernel)
{
    const int widest = kernel == MOTE_TRACE_INVERT ? 8 : 64;
    std::vector<configuration> all;
    for (int width = 1; width <= widest; width++)
        for (int height = 1; height <= 64 / widest; height++)
            for (int across = 1; width % across == 0; across *= 2)
                for (int down = 1; height % down == 0; down *= 2)
                    all.push_back({kernel, {width, height}, {across, down}});
    return all;
}

class Trace
{
  public:
    explicit Trace(const mote_trace_settings &settings)
    {
        mote_trace *made = nullptr;
        mote_error error = {""};
        if (mote_trace_create(&settings, &made, &error) != MOTE_OK)
            throw std::invalid_argument(error.message);
        trace_.reset(made);
    }

    mote_trace *get() const
    {
        return trace_.get();
    }

    const mote_trace_program &program() const
    {
        return *mote_trace_program_of(get());
    }

    mote_trace_state after(int done) const
    {
        mote_trace_state state;
        mote_trace_state_after(get(), done, &state);
        return state;
    }

    // What the host holds in the end.
    std::vector<int> array(int buffer) const
    {
        const int *size = program().buffers[buffer].size;
        const mote_trace_state state = after(program().step_count);
        const int16_t *cells = state.cells[MOTE_TRACE_HOST + buffer];
        return {cells, cells + size[0] * size[1]};
    }

  private:
    std::unique_ptr<mote_trace, void (*)(mote_trace *)> trace_{nullptr, mote_trace_destroy};
};

inline std::string kernel_name(const testing::TestParamInfo<int> &kernel)
{
    return kernel_names[kernel.param];
}

#endif
