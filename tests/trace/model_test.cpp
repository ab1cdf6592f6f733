// The rules of the model in docs/kernel-explorer.md, and the listed kernels on a real driver.
#include "tests/trace/shim.h"
#include "tests/trace/traces.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>
#include <string_view>

namespace
{

using testing::HasSubstr;
using testing::ThrowsMessage;
using tags = std::vector<std::string_view>;

constexpr int BLANK = MOTE_TRACE_BLANK;

// The layers that a particle crosses, and the lines that it runs on the way.
int walk(int seed, tags &lines)
{
    int depth = 0;
    for (bool is_live = true; is_live && depth < 4; depth += is_live) {
        seed = seed * 23 % 97;
        is_live = seed > 32;
        lines.insert(lines.end(), {"loop", "random", "collide", is_live ? "fly" : "absorb"});
    }
    return depth;
}

// The lines that a work-item would run, were it alone on a processor of its own.
tags lines_of_item(const configuration &shape, int local_id, int input)
{
    if (shape.kernel == MOTE_TRACE_VEC_ADD)
        return {"id", "load", "store"};
    if (shape.kernel == MOTE_TRACE_INVERT)
        return {"id", "index", "invert"};
    if (shape.kernel == MOTE_TRACE_TRANSPORT) {
        tags lines = {"birth"};
        walk(input, lines);
        lines.insert(lines.end(), {"loop", "store"});
        return lines;
    }
    tags lines = {"id", "load", "loaded", "loop"};
    for (int gap = shape.group_size() / 2; gap > 0; gap /= 2) {
        lines.insert(lines.end(), {"lower", "add"});
        lines.resize(lines.size() - (local_id >= gap));
        lines.insert(lines.end(), {"added", "halve", "loop"});
    }
    lines.insert(lines.end(), {"first", "store"});
    lines.resize(lines.size() - (local_id > 0));
    return lines;
}

void check_result(const configuration &shape, const Trace &trace)
{
    const std::vector<int> input = trace.array(0), second = trace.array(1);
    std::vector<int> expected(shape.kernel == MOTE_TRACE_REDUCE_SUM ? shape.groups()
                                                                    : shape.items());
    tags unused;
    for (int i = 0; i < shape.items(); i++) {
        REQUIRE(input.at(i) >= 0);
        if (shape.kernel == MOTE_TRACE_VEC_ADD)
            expected[i] = input[i] + second.at(i);
        else if (shape.kernel == MOTE_TRACE_INVERT)
            expected[i] = 255 - input[i];
        else if (shape.kernel == MOTE_TRACE_REDUCE_SUM)
            expected[i / shape.group_size()] += input[i];
        else
            expected[i] = walk(input[i], unused);
    }
    REQUIRE(trace.array(trace.program().buffer_count - 1) == expected);
}

bool has_tag(const mote_trace_line *lines, std::string_view tag)
{
    while (lines->text && lines->tag != tag)
        lines++;
    return lines->text != nullptr;
}

// Follows a trace from its start, with a state of its own.
class Auditor
{
  public:
    Auditor(const configuration &shape, const Trace &trace)
        : shape_(shape), trace_(trace), program_(trace.program()),
          waves_((shape.group_size() + shape.lanes - 1) / shape.lanes)
    {
        std::fill_n(&state_.cells[0][0], sizeof state_ / sizeof(int16_t), BLANK);
    }

    void audit()
    {
        for (int i = 0; i < program_.step_count; i++) {
            const mote_trace_step &step = program_.steps[i];
            const mote_trace_state before = trace_.after(i);
            REQUIRE(std::memcmp(&before, &state_, sizeof state_) == 0);
            for (int j = 0; j < step.change_count; j++)
                state_.cells[step.changes[j].array][step.changes[j].index] = step.changes[j].value;
            check_place(step, i == 0 ? nullptr : &step - 1);
            check_words_and_time(step);
            check_flows(step, before);
            check_units(step);
            check_lanes(step);
        }
        check_end();
    }

  private:
    void check_place(const mote_trace_step &step, const mote_trace_step *previous) const
    {
        const bool is_executing = step.phase == MOTE_PHASE_EXECUTION;
        REQUIRE((step.round >= 0) == is_executing);
        if (!previous) {
            REQUIRE(step.phase == 0 && step.chapter == 0 && step.start == 0);
            return;
        }
        REQUIRE(step.phase == previous->phase || step.phase == previous->phase + 1);
        const bool is_same_round = is_executing && step.round == previous->round;
        REQUIRE(step.chapter == previous->chapter + !is_same_round);
        REQUIRE(!is_executing || is_same_round || step.round == previous->round + 1);
        REQUIRE(step.start == previous->start + previous->duration);
        // A wave keeps the lanes until a barrier or the kernel's end.
        if (step.wave >= 0 && step.wave != previous->wave)
            REQUIRE(step.wave == (previous->wave + 1) % waves_);
        if (previous->wave >= 0 && previous->lanes[0].activity == MOTE_LANE_WAITING)
            REQUIRE(step.wave == (previous->wave + 1) % waves_);
    }

    void check_words_and_time(const mote_trace_step &step) const
    {
        REQUIRE(std::string_view(step.narration).back() == '.');
        REQUIRE(*step.host_tag && has_tag(program_.host_lines, step.host_tag));
        REQUIRE(*step.kernel_tag ? has_tag(program_.kernel_lines, step.kernel_tag)
                                 : step.phase != MOTE_PHASE_EXECUTION);
        static const double beats[] = {0.6, 0.7, 0.9, 1.0, 1.9, 2.4};
        REQUIRE(std::abs(step.duration - 0.65 * beats[step.cost]) < 1e-12);
        const bool is_copy = step.phase == MOTE_PHASE_UPLOAD || step.phase == MOTE_PHASE_READ_BACK;
        REQUIRE((step.cost == MOTE_COST_BUS) == is_copy);
        REQUIRE((step.cost == MOTE_COST_HOST) == (!is_copy && step.round < 0));
    }

    void check_flows(const mote_trace_step &step, const mote_trace_state &before) const
    {
        int writes = 0, changes = 0;
        for (int i = 0; i < step.flow_count; i++) {
            const mote_trace_flow &flow = step.flows[i];
            REQUIRE(flow.is_write || writes == 0);
            writes += flow.is_write;
            const mote_trace_state &holder = flow.is_write ? state_ : before;
            REQUIRE(flow.cell.value != BLANK);
            REQUIRE(flow.cell.value == holder.cells[flow.cell.array][flow.cell.index]);
            if (flow.cell.array >= MOTE_TRACE_GLOBAL && flow.cell.array < MOTE_TRACE_LOCAL)
                REQUIRE(object(MOTE_OBJECT_BUFFER + flow.cell.array - MOTE_TRACE_GLOBAL) != BLANK);
            REQUIRE((flow.lane < 0) == (step.cost == MOTE_COST_BUS));
            if (flow.lane < 0)
                continue;
            const mote_trace_lane &lane = step.lanes[flow.lane];
            REQUIRE(lane.activity == MOTE_LANE_ACTIVE && flow.cell.array >= MOTE_TRACE_GLOBAL);
            if (flow.cell.array == MOTE_TRACE_LOCAL)
                REQUIRE(flow.cell.index / shape_.group_size() == lane.unit &&
                        step.cost >= MOTE_COST_LOCAL);
            else
                REQUIRE(step.cost == MOTE_COST_GLOBAL);
        }
        for (int i = 0; i < step.change_count && step.phase != MOTE_PHASE_HOST_DATA; i++)
            changes += step.changes[i].array <= MOTE_TRACE_LOCAL && step.changes[i].value != BLANK;
        REQUIRE(changes == writes);
    }

    int object(int which) const
    {
        return state_.cells[MOTE_TRACE_OBJECTS][which];
    }

    // The group that a unit holds once the step is over.
    int group_on(const mote_trace_step &step, int unit) const
    {
        const int group = step.round * shape_.units + unit;
        const bool is_over = step.round < 0 || (&step)[1].round != step.round;
        return is_over || group >= shape_.groups() ? BLANK : group;
    }

    void check_units(const mote_trace_step &step) const
    {
        for (int unit = 0; unit < shape_.units; unit++)
            REQUIRE(state_.cells[MOTE_TRACE_UNITS][unit] == group_on(step, unit));
        if (step.wave >= 0)
            return;
        // No local or private memory is there at dispatch, or left after the groups' end.
        for (int array = MOTE_TRACE_LOCAL; array < MOTE_TRACE_OBJECTS; array++)
            REQUIRE(std::count(state_.cells[array], state_.cells[array] + 64, BLANK) == 64);
        const bool is_launched =
            step.phase >= MOTE_PHASE_NDRANGE && step.phase < MOTE_PHASE_RELEASE;
        for (int group = 0; group < shape_.groups(); group++) {
            const bool is_begun =
                step.phase == MOTE_PHASE_READ_BACK || group / shape_.units <= step.round;
            const bool is_running = group_on(step, group % shape_.units) == group;
            REQUIRE(state_.cells[MOTE_TRACE_GROUPS][group] == (!is_launched ? BLANK
                                                               : is_running ? MOTE_GROUP_RUNNING
                                                               : is_begun   ? MOTE_GROUP_DONE
                                                                            : MOTE_GROUP_QUEUED));
        }
    }

    void check_lanes(const mote_trace_step &step)
    {
        bool has_masked_wave = false;
        for (int unit = 0; unit < shape_.units; unit++) {
            const int group = step.wave < 0 ? BLANK : group_on(step, unit);
            int working = 0;
            for (int element = 0; element < shape_.lanes; element++) {
                const mote_trace_lane &lane = step.lanes[unit * shape_.lanes + element];
                const int local_id = step.wave * shape_.lanes + element;
                const bool is_filled = group != BLANK && local_id < shape_.group_size();
                REQUIRE(lane.unit == unit && lane.element == element);
                REQUIRE(lane.item == (is_filled ? shape_.item(group, local_id) : -1));
                REQUIRE((lane.activity != MOTE_LANE_IDLE) == is_filled);
                if (is_filled && lane.activity != MOTE_LANE_MASKED) {
                    working++;
                    follow_item(step, lane, group);
                }
            }
            has_masked_wave |= group != BLANK && working == 0;
        }
        REQUIRE(has_masked_wave == (std::strstr(step.narration, "would skip") != nullptr));
    }

    void follow_item(const mote_trace_step &step, const mote_trace_lane &lane, int group)
    {
        const std::string_view tag = step.kernel_tag;
        const bool is_barrier = tag == "loaded" || tag == "added";
        REQUIRE(is_barrier == (lane.activity == MOTE_LANE_WAITING));
        // It runs only if its whole group has reached every barrier that it has reached itself.
        REQUIRE(arrivals_[group] >= barriers_[lane.item] * shape_.group_size());
        lines_[lane.item].push_back(tag);
        barriers_[lane.item] += is_barrier;
        arrivals_[group] += is_barrier;
        if (is_barrier && lane.element == 0)
            REQUIRE((step.wave == waves_ - 1) == (std::strstr(step.narration, "opens") != nullptr));
    }

    void check_end() const
    {
        const mote_trace_state last = trace_.after(program_.step_count);
        REQUIRE(std::memcmp(&last, &state_, sizeof state_) == 0);
        const mote_trace_step &step = program_.steps[program_.step_count - 1];
        REQUIRE(step.phase == 13 && step.chapter + 1 == program_.chapter_count);
        for (int made = MOTE_OBJECT_CONTEXT; made < MOTE_TRACE_MAX_ITEMS; made++)
            REQUIRE(object(made) == BLANK);
        for (int array = MOTE_TRACE_GLOBAL; array < MOTE_TRACE_LOCAL; array++)
            REQUIRE(std::count(state_.cells[array], state_.cells[array] + 64, BLANK) == 64);
        for (int group = 0; group < shape_.groups(); group++)
            for (int i = 0; i < shape_.group_size(); i++) {
                const int item = shape_.item(group, i);
                REQUIRE(lines_[item] ==
                        lines_of_item(shape_, i, state_.cells[MOTE_TRACE_HOST][item]));
            }
    }

    const configuration &shape_;
    const Trace &trace_;
    const mote_trace_program &program_;
    const int waves_;
    mote_trace_state state_{};
    tags lines_[64];
    int barriers_[64] = {}, arrivals_[64] = {};
};

using model = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(trace, model, testing::Range(0, 4), kernel_name);

TEST_P(model, holds_in_every_configuration)
{
    for (configuration shape : every_ndrange(GetParam()))
        for (shape.units = 1; shape.units <= 4; shape.units++)
            for (shape.lanes = 1; shape.lanes <= 8; shape.lanes++) {
                const Trace trace(shape.settings());
                ASSERT_NO_THROW(check_result(shape, trace)) << shape.name();
                ASSERT_NO_THROW(Auditor(shape, trace).audit()) << shape.name();
            }
}

// A listing, compiled by the first OpenCL driver.
class RealKernel
{
  public:
    explicit RealKernel(const mote_trace_program &listed)
    {
        std::string source;
        for (const mote_trace_line *line = listed.kernel_lines; line->text; line++)
            source += std::string(line->text) + "\n";
        const char *text = source.c_str();
        cl_platform_id platform = nullptr;
        cl_device_id device = nullptr;
        REQUIRE(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS);
        REQUIRE(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS);
        context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        queue_ = clCreateCommandQueue(context_, device, 0, nullptr);
        program_ = clCreateProgramWithSource(context_, 1, &text, nullptr, nullptr);
        REQUIRE(clBuildProgram(program_, 1, &device, "-cl-std=CL1.2", nullptr, nullptr) == 0);
        kernel_ = clCreateKernel(program_, listed.kernel, nullptr);
    }

    ~RealKernel()
    {
        clReleaseKernel(kernel_);
        clReleaseProgram(program_);
        clReleaseCommandQueue(queue_);
        clReleaseContext(context_);
    }

    // Takes the buffers' contents, and returns them as the kernel leaves them.
    std::vector<std::vector<int>> run(const configuration &shape, const mote_trace_program &listed,
                                      std::vector<std::vector<int>> arrays) const
    {
        std::vector<cl_mem> buffers;
        for (std::vector<int> &array : arrays) {
            buffers.push_back(clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR,
                                             array.size() * sizeof(int), array.data(), nullptr));
            clSetKernelArg(kernel_, buffers.size() - 1, sizeof(cl_mem), &buffers.back());
        }
        if (listed.local_array)
            clSetKernelArg(kernel_, buffers.size(), shape.group_size() * sizeof(int), nullptr);
        const std::vector<size_t> global(shape.global.begin(), shape.global.end());
        const std::vector<size_t> local(shape.local.begin(), shape.local.end());
        REQUIRE(clEnqueueNDRangeKernel(queue_, kernel_, listed.dimensions, nullptr, global.data(),
                                       local.data(), 0, nullptr, nullptr) == CL_SUCCESS);
        for (size_t b = 0; b < buffers.size(); b++) {
            REQUIRE(clEnqueueReadBuffer(queue_, buffers[b], CL_TRUE, 0,
                                        arrays[b].size() * sizeof(int), arrays[b].data(), 0,
                                        nullptr, nullptr) == CL_SUCCESS);
            clReleaseMemObject(buffers[b]);
        }
        return arrays;
    }

  private:
    cl_context context_;
    cl_command_queue queue_;
    cl_program program_;
    cl_kernel kernel_;
};

// Global memory before the first step of a phase.
std::vector<std::vector<int>> global_memory(const Trace &trace, mote_trace_phase phase)
{
    const mote_trace_program &program = trace.program();
    int done = 0;
    while (program.steps[done].phase != phase)
        done++;
    const mote_trace_state state = trace.after(done);
    std::vector<std::vector<int>> arrays;
    for (int b = 0; b < program.buffer_count; b++) {
        const int16_t *cells = state.cells[MOTE_TRACE_GLOBAL + b];
        arrays.emplace_back(cells, cells + program.buffers[b].size[0] * program.buffers[b].size[1]);
    }
    return arrays;
}

TEST_P(model, listing_gives_the_same_memory_on_opencl)
{
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0); // or PoCL compiles for each local size
    const std::vector<configuration> shapes = every_ndrange(GetParam());
    const RealKernel kernel(Trace(shapes[0].settings()).program());
    for (const configuration &shape : shapes) {
        const Trace trace(shape.settings());
        ASSERT_EQ(kernel.run(shape, trace.program(), global_memory(trace, MOTE_PHASE_EXECUTION)),
                  global_memory(trace, MOTE_PHASE_READ_BACK))
            << shape.name();
    }
}

TEST(trace, default_particles_diverge_die_and_escape)
{
    mote_trace_settings settings = mote_trace_default_settings();
    settings.kernel = MOTE_TRACE_TRANSPORT;
    const std::vector<int> depths = Trace(settings).array(1);
    EXPECT_THAT(std::set<int>(depths.begin(), depths.end()), testing::IsSupersetOf({0, 1, 4}));
}

TEST(trace, a_cell_that_was_never_written_is_named)
{
    const std::pair<kernel_fault, const char *> cases[] = {
        {READS_UNWRITTEN_GLOBAL, "reads out[3] in global memory, which was never written"},
        {READS_UNWRITTEN_LOCAL, "reads shared[7] in local memory, which was never written"},
        {READS_LOCAL_WITHOUT_BARRIER, "reads shared[7] in local memory, which was never written"},
        {READS_LOCAL_OF_EARLIER_GROUP, "reads shared[0] in local memory, which was never written"},
        {WRITES_PAST_THE_END, "writes out[16] in global memory, which is outside the array"}};
    for (const auto &[fault, message] : cases) {
        mote_error error = {""};
        EXPECT_EQ(trace_faulty_kernel(fault, &error), MOTE_BAD_INPUT);
        EXPECT_THAT(error.message, HasSubstr(message));
    }
}

TEST(trace, bad_sizes_are_refused_with_the_rule)
{
    const std::pair<configuration, const char *> cases[] = {
        {{MOTE_TRACE_VEC_ADD, {12, 1}, {8, 1}}, "must divide the global size"},
        {{MOTE_TRACE_VEC_ADD, {12, 1}, {6, 1}}, "must be a power of two"},
        {{MOTE_TRACE_VEC_ADD, {65, 1}, {1, 1}}, "global must be from 1 to 64"},
        {{MOTE_TRACE_VEC_ADD, {8, 1}, {0, 1}}, "local must be from 1 to 64"},
        {{MOTE_TRACE_INVERT, {4, 16}, {1, 1}}, "at most 8, not 16"},
        {{MOTE_TRACE_INVERT, {8, 6}, {4, 4}}, "4 does not divide 6"},
        {{MOTE_TRACE_VEC_ADD, {8, 1}, {1, 1}, 5, 1}, "units must be from 1 to 4"},
        {{MOTE_TRACE_VEC_ADD, {8, 1}, {1, 1}, 1, 9}, "lanes must be from 1 to 8"}};
    for (const auto &each : cases)
        EXPECT_THAT([&] { Trace(each.first.settings()).get(); },
                    ThrowsMessage<std::invalid_argument>(HasSubstr(each.second)));
}

TEST(trace, stops_visit_each_step_frame_or_chapter_at_the_speed_asked)
{
    mote_trace_settings settings = mote_trace_default_settings();
    settings.kernel = MOTE_TRACE_REDUCE_SUM;
    for (const double speed : {0.1, 1.0, 100.0})
        for (const int advance : {MOTE_TRACE_BY_STEP, MOTE_TRACE_BY_FRAME, MOTE_TRACE_BY_CHAPTER}) {
            settings.speed = speed;
            settings.advance = advance;
            const Trace trace(settings);
            const mote_trace_program &program = trace.program();
            EXPECT_NEAR(program.steps[0].duration, 0.6 * 0.65 / speed, 1e-12);
            size_t count = 0;
            const double *stops = mote_trace_stops(trace.get(), &count);
            std::set<int> steps, chapters;
            for (size_t i = 0; i < count; i++) {
                const int step = mote_trace_step_at(trace.get(), stops[i]);
                steps.insert(step);
                chapters.insert(program.steps[step].chapter);
                if (advance == MOTE_TRACE_BY_FRAME && i > 0) {
                    ASSERT_LT(stops[i] - stops[i - 1], 1.0001 / 20);
                }
            }
            EXPECT_EQ(chapters.size(), program.chapter_count);
            EXPECT_EQ(steps.size(), advance == MOTE_TRACE_BY_CHAPTER ? program.chapter_count
                                                                     : program.step_count);
            EXPECT_TRUE(advance == MOTE_TRACE_BY_FRAME || count == steps.size());
        }
}

} // namespace
