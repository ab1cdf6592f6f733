// The lanes, buffers and launches, on every target. The C library in double precision is the judge.
#include "tests/device/rig.h"

#include <algorithm>
#include <cfenv>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <thread>

extern "C" {
#include "core/device/native.h"
}

namespace
{
constexpr int samples = 1 << 16;

// An irrational stride covers the interval evenly, in no order.
floats spread(double low, double high, double stride = 0.6180339887498949)
{
    floats values(samples);
    for (int i = 0; i < samples; i++)
        values[i] = static_cast<float>(low + (high - low) * std::fmod(i * stride, 1.0));
    return values;
}

floats powers_of_two(double low, double high)
{
    floats values = spread(low, high);
    for (float &value : values)
        value = std::exp2(value);
    return values;
}

uint32_t bits_of(float value)
{
    uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
}

using reference = double (*)(double a, double b);

class every_target : public testing::TestWithParam<const char *>
{
  protected:
    rig on{settings_for(GetParam(), 3)};

    void SetUp() override
    {
        for (instruction_set isa : {ISA_AVX2, ISA_AVX512})
            if (GetParam() == std::string("cpu:") + instruction_set_name(isa) &&
                !instruction_set_is_available(isa))
                GTEST_SKIP() << on.error.message;
        ASSERT_EQ(on.status, MOTE_OK) << on.error.message;
    }

    floats apply(int operation, const floats &a, const floats &b)
    {
        floats results(a.size());
        EXPECT_EQ(on.apply(operation, a, b, results), MOTE_OK) << on.error.message;
        return results;
    }

    void expect_exact(int operation, const floats &a, const floats &b, reference expected)
    {
        floats results = apply(operation, a, b);
        for (int i = 0; i < samples; i++)
            ASSERT_EQ(bits_of(results[i]), bits_of(static_cast<float>(expected(a[i], b[i]))))
                << "operation " << operation << " of " << a[i] << " and " << b[i];
    }

    // Within four units in the last place, or of `least` for smaller values, and the CPU's bits.
    void expect_close(int operation, const floats &a, const floats &b, reference expected,
                      double least)
    {
        floats results = apply(operation, a, b);
        floats plainest;
        ASSERT_EQ(rig(settings_for("cpu:baseline")).apply(operation, a, b, plainest), MOTE_OK);
        for (int i = 0; i < samples; i++) {
            double exact = expected(a[i], b[i]);
            double ulp = std::ldexp(FLT_EPSILON, std::ilogb(std::fmax(std::fabs(exact), least)));
            ASSERT_NEAR(results[i], exact, 4 * ulp) << "operation " << operation << " of " << a[i];
            ASSERT_EQ(bits_of(results[i]), bits_of(plainest[i]));
        }
    }
};

std::string short_name(const testing::TestParamInfo<const char *> &target)
{
    std::string name = target.param;
    return name.substr(name.find(':') + 1);
}

INSTANTIATE_TEST_SUITE_P(device, every_target,
                         testing::Values("cpu:baseline", "cpu:avx2", "cpu:avx512", "opencl"),
                         short_name);

TEST_P(every_target, arithmetic_is_correctly_rounded_one_operation_at_a_time)
{
    floats a = powers_of_two(-40, 40);
    floats b = spread(0.5, 900, M_SQRT2);
    expect_exact(OP_DIVIDE, a, b, [](double x, double y) { return x / y; });
    expect_exact(OP_SQRT, a, b, [](double x, double) { return std::sqrt(x); });
    expect_exact(OP_MULTIPLY_SUBTRACT, a, b,
                 [](double x, double y) { return static_cast<float>(x * y) - x; });
}

TEST_P(every_target, rounding_comparison_and_signs)
{
    floats a = spread(-50, 50);
    floats b = spread(-50, 50, M_SQRT2);
    const floats edges = {0.0f,       -0.0f,       1.0f,    -1.0f,    0.99999994f, -1e-30f,
                          8388607.5f, -8388607.5f, 0x1p23f, -0x1p23f, 1e9f,        -1e9f};
    for (size_t i = 0; i < edges.size() * edges.size(); i++) {
        a[i] = edges[i % edges.size()];
        b[i] = edges[i / edges.size()];
    }
    expect_exact(OP_FLOOR, a, b, [](double x, double) { return std::floor(x); });
    expect_exact(OP_TRUNCATE, a, b, [](double x, double) { return 1.0 * static_cast<int>(x); });
    expect_exact(OP_MIN, a, b, [](double x, double y) { return x < y ? x : y; });
    expect_exact(OP_MAX, a, b, [](double x, double y) { return x > y ? x : y; });
    expect_exact(OP_CLAMP, a, b, [](double x, double) { return std::clamp(x, -1.0, 2.0); });
    expect_exact(OP_ABS, a, b, [](double x, double) { return std::fabs(x); });
    expect_exact(OP_WITH_SIGN, a, b, [](double x, double y) { return std::copysign(x, y); });
    expect_exact(OP_MASKS, a, b, [](double x, double y) { return x >= y ? x : 0.0; });
    expect_exact(OP_SET_LANES, a, b, [](double x, double y) { return x > y ? x + 1.0 : x; });
    expect_exact(OP_INTEGER_SPREAD, a, b,
                 [](double x, double y) { return std::fabs(std::trunc(x) - std::trunc(y)); });
}

TEST_P(every_target, wide_products_and_gathers)
{
    floats a = spread(-1e6, 1e6);
    expect_exact(OP_PRODUCT_LOW, a, a, [](double x, double) {
        return static_cast<double>(bits_of(static_cast<float>(x)) * TRIAL_FACTOR >> 8);
    });
    expect_exact(OP_PRODUCT_HIGH, a, a, [](double x, double) {
        uint64_t product = uint64_t{bits_of(static_cast<float>(x))} * TRIAL_FACTOR;
        return static_cast<double>(product >> 32 & 0xffffff);
    });
    for (int entries : {16, 17, 64, 65, samples}) {
        floats places = spread(0, entries - 0.5);
        for (int operation : {OP_GATHER, OP_GATHER_SHORT, OP_GATHER_PAIR, OP_GATHER_ROW}) {
            floats results = apply(operation, places, a);
            for (int i = 0; i < samples; i++)
                ASSERT_EQ(results[i], a[static_cast<size_t>(places[i])]) << operation;
        }
    }
}

TEST_P(every_target, elementary_functions)
{
    floats y = spread(-3, 3, M_SQRT2);
    for (const floats &x : {powers_of_two(-125, 127), spread(0.5, 2)})
        expect_close(
            OP_LOG, x, y, [](double a, double) { return std::log(a); }, FLT_MIN);
    expect_close(
        OP_EXP, spread(-100, 100), y,
        [](double a, double) { return std::exp(std::clamp(a, -80.0, 80.0)); }, FLT_MIN);
    for (const floats &x : {spread(-1, 1), spread(-1000, 1000)}) {
        expect_close(
            OP_SINE, x, y, [](double a, double) { return std::sin(2 * M_PI * a); }, 1e-4);
        expect_close(
            OP_COSINE, x, y, [](double a, double) { return std::cos(2 * M_PI * a); }, 1e-4);
    }
    expect_close(
        OP_ANGLE, spread(-3, 3), y,
        [](double a, double b) { return std::atan2(b, a) / (2 * M_PI) + (b < 0); }, 0.125);
}

TEST_P(every_target, each_launch_runs_every_group_once_with_local_memory_of_its_own)
{
    constexpr int items = 37;
    constexpr int most_groups = 200;
    const trial_params params = {0, items};
    kernel_launch launch = {KERNEL_add_reversed, &params, {}, 0, 1 << 20, items * sizeof(float)};
    floats values(size_t{items} * most_groups);
    size_t bytes = values.size() * sizeof(float);
    ASSERT_EQ(device_allocate(on.target, bytes, launch.buffers, &on.error), MOTE_OK);
    for (launch.groups = 0; launch.groups <= most_groups; launch.groups++) {
        ASSERT_EQ(device_launch(on.target, on.program, &launch, &on.error), MOTE_OK);
        launch.group_size = 8;
        if (launch.groups % 50 == 0) // long enough for the threads to fall asleep
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    ASSERT_EQ(device_read(on.target, launch.buffers[0], 0, bytes, values.data(), nullptr), MOTE_OK);
    for (int i = 0; i < items * most_groups; i++) {
        int group = i / items;
        ASSERT_EQ(values[i], (most_groups - group) * (group * items + items - 1 - i % items)) << i;
    }
}

TEST_P(every_target, buffers_start_zeroed_and_change_only_where_asked)
{
    device_buffer *buffer = nullptr;
    void *mapped = nullptr;
    std::string text(10, '?');
    ASSERT_EQ(device_allocate(on.target, 0, &buffer, nullptr), MOTE_OK);
    ASSERT_EQ(device_allocate(on.target, 10, &buffer, nullptr), MOTE_OK);
    ASSERT_EQ(device_write(on.target, buffer, 1, 7, "abcdefg", nullptr), MOTE_OK);
    ASSERT_EQ(device_zero(on.target, buffer, 3, 2, nullptr), MOTE_OK);
    ASSERT_EQ(device_map(on.target, buffer, 10, MAP_UPDATE, &mapped, nullptr), MOTE_OK);
    EXPECT_TRUE(!device_describe(on.target)->is_native ||
                reinterpret_cast<uintptr_t>(mapped) % 64 == 0);
    static_cast<char *>(mapped)[2]++;
    EXPECT_NE(device_read(on.target, buffer, 0, 10, text.data(), nullptr), MOTE_OK);
    ASSERT_EQ(device_unmap(on.target, buffer, nullptr), MOTE_OK);
    ASSERT_EQ(device_read(on.target, buffer, 0, 10, text.data(), nullptr), MOTE_OK);
    EXPECT_EQ(text, std::string({0, 'a', 'c', 0, 0, 'e', 'f', 'g', 0, 0}));
}

TEST_P(every_target, requests_past_a_limit_are_refused)
{
    const device_traits *traits = device_describe(on.target);
    const trial_params params = {0, 1};
    kernel_launch launch = {KERNEL_add_reversed, &params, {}, 1, 1, sizeof(float)};
    EXPECT_EQ(device_launch(on.target, on.program, &launch, &on.error), MOTE_DEVICE_FAILED);
    EXPECT_EQ(device_allocate(on.target, traits->buffer_bytes + 1, launch.buffers, &on.error),
              MOTE_NO_MEMORY);
    EXPECT_THAT(on.error.message, testing::HasSubstr(traits->name));
    ASSERT_EQ(device_allocate(on.target, 8, launch.buffers, &on.error), MOTE_OK);
    EXPECT_EQ(device_zero(on.target, launch.buffers[0], 4, 5, &on.error), MOTE_DEVICE_FAILED);
    launch.local_bytes = traits->local_bytes + 1;
    EXPECT_EQ(device_launch(on.target, on.program, &launch, &on.error), MOTE_DEVICE_FAILED);
    EXPECT_THAT(on.error.message, testing::HasSubstr("local memory"));
}

TEST_P(every_target, the_hosts_rounding_mode_neither_matters_nor_changes)
{
    floats a = spread(1, 2);
    floats b = spread(1, 2, M_SQRT2);
    floats results;
    std::fesetround(FE_UPWARD);
    mote_status status = rig(settings_for(GetParam(), 3)).apply(OP_DIVIDE, a, b, results);
    int mode = std::fegetround();
    std::fesetround(FE_TONEAREST);
    ASSERT_EQ(status, MOTE_OK);
    EXPECT_EQ(mode, FE_UPWARD);
    EXPECT_TRUE(results == apply(OP_DIVIDE, a, b));
}
} // namespace
