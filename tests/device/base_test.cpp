// core/base: settings, errors, arenas, digests and exact functions.
#include <gmock/gmock.h>

#include <cfloat>
#include <cmath>
#include <cstring>

extern "C" {
#include "core/base/arena.h"
#include "core/base/digest.h"
#include "core/base/exact_math.h"
#include "mote/settings.h"
}

namespace
{
struct example {
    bool flag;
    int64_t count;
    double share;
    int preset;
    char name[MOTE_TEXT_SIZE];
    mote_list sizes;
};

const char *const presets[] = {"fast", "standard", "fine", nullptr};
const mote_setting table[] = {
    {"flag", MOTE_SETTING_FLAG, offsetof(example, flag), 0, 0, nullptr, nullptr, ""},
    {"count", MOTE_SETTING_INTEGER, offsetof(example, count), 1, 0x1p63, nullptr, nullptr, ""},
    {"share", MOTE_SETTING_REAL, offsetof(example, share), 0, 0.75, nullptr, nullptr, ""},
    {"preset", MOTE_SETTING_CHOICE, offsetof(example, preset), 0, 0, presets, nullptr, ""},
    {"name", MOTE_SETTING_TEXT, offsetof(example, name), 0, 0, nullptr, nullptr, ""},
    {"sizes", MOTE_SETTING_LIST, offsetof(example, sizes), 8, 256, nullptr, nullptr, ""},
    {}};

// The error, or "".
std::string set(example &values, const char *name, const std::string &text)
{
    mote_error error = {""};
    mote_status status =
        mote_setting_parse(mote_setting_find(table, name), text.c_str(), &values, &error);
    EXPECT_EQ(status, error.message[0] ? MOTE_BAD_SETTING : MOTE_OK);
    return error.message;
}

TEST(settings, each_type_is_read_as_users_write_it)
{
    example values = {};
    EXPECT_EQ(set(values, "flag", "Yes") + set(values, "count", "1e6") +
                  set(values, "share", " .5 ") + set(values, "preset", "FINE") +
                  set(values, "name", "a b") + set(values, "sizes", "64, 32,16"),
              "");
    EXPECT_TRUE(values.flag);
    EXPECT_EQ(values.count, 1000000);
    EXPECT_EQ(values.share, 0.5);
    EXPECT_EQ(values.preset, 2);
    EXPECT_STREQ(values.name, "a b");
    EXPECT_THAT(std::vector(values.sizes.values, values.sizes.values + values.sizes.count),
                testing::ElementsAre(64, 32, 16));
    EXPECT_EQ(set(values, "count", "9223372036854775807") + set(values, "flag", "off"), "");
    EXPECT_EQ(values.count, INT64_MAX);
    EXPECT_FALSE(values.flag);
    EXPECT_EQ(mote_setting_find(table, "size"), nullptr);
}

TEST(settings, a_bad_value_names_its_cause_and_changes_nothing)
{
    std::string too_many = "8";
    for (int i = 0; i < MOTE_LIST_SIZE; i++)
        too_many += ",8";
    const std::string cases[][3] = {{"flag", "maybe", "flag must be true or false, not \"maybe\""},
                                    {"count", "0", "count must be at least 1, not 0"},
                                    {"count", "2.5", "whole number"},
                                    {"count", "10k", "whole number"},
                                    {"count", "", "whole number"},
                                    {"count", "9223372036854775808", "below 2^63"},
                                    {"share", "0.8", "share must be at most 0.75, not 0.8"},
                                    {"share", "0,5", "decimal point"},
                                    {"share", "nan", "a number"},
                                    {"preset", "best", "preset must be fast, standard or fine"},
                                    {"name", std::string(MOTE_TEXT_SIZE, 'x'), "longer than 4095"},
                                    {"sizes", "64,", "separated by commas"},
                                    {"sizes", "64 32", "separated by commas"},
                                    {"sizes", "64,4", "at least 8"},
                                    {"sizes", too_many, "at most 64 numbers"}};
    example values = {};
    for (const auto &[name, text, cause] : cases)
        EXPECT_THAT(set(values, name.c_str(), text), testing::HasSubstr(cause));
    EXPECT_FALSE(values.flag || values.count || values.share != 0 || values.preset ||
                 values.name[0] || values.sizes.count);
}

TEST(error, is_one_bounded_line_and_may_quote_itself)
{
    mote_error error;
    error_format(&error, "cell \"%s\"", "a\nb\033c");
    error_format(&error, "model.xml:3: %s", error.message);
    EXPECT_STREQ(error.message, "model.xml:3: cell \"a b c\"");
    error_format(&error, "%5000d", 1);
    EXPECT_EQ(std::strlen(error.message), sizeof error.message - 1);
}

TEST(arena, gives_aligned_zeros_and_refuses_what_overflows)
{
    arena memory = {};
    for (size_t count : {0, 1, 1000, 5 << 20}) {
        const char *bytes = static_cast<char *>(arena_allocate(&memory, count, 1));
        ASSERT_NE(bytes, nullptr);
        EXPECT_EQ(reinterpret_cast<uintptr_t>(bytes) % 64, 0U);
        EXPECT_EQ(std::string_view(bytes, count).find_first_not_of('\0'), std::string::npos);
    }
    EXPECT_EQ(arena_allocate(&memory, SIZE_MAX / 4 + 2, 4), nullptr);
    EXPECT_STREQ(arena_format(&memory, "mesh %d", 12), "mesh 12");
    arena_free(&memory);
    EXPECT_EQ(memory.blocks, nullptr);
}

// The published FNV-1a test vector.
TEST(digest, is_fnv_1a)
{
    uint64_t digest = EMPTY_DIGEST;
    digest_bytes(&digest, "foobar", 6);
    EXPECT_EQ(digest, 0x85944171f73967e8U);
}

TEST(dataset, counts_finds_and_digests_up_to_the_last_value)
{
    float values[2][3] = {};
    const mote_array array = {"velocity", "", MOTE_FLOAT32, MOTE_ON_CELLS, 3, values};
    mote_dataset grid = {};
    grid.points[0] = 3, grid.points[1] = 2, grid.points[2] = 1;
    grid.array_count = 1;
    grid.arrays = &array;
    EXPECT_EQ(mote_dataset_count(&grid, MOTE_ON_POINTS), 6U);
    EXPECT_EQ(mote_dataset_count(&grid, MOTE_ON_CELLS), 2U);
    EXPECT_EQ(mote_dataset_find(&grid, "velocity"), &array);
    EXPECT_EQ(mote_dataset_find(&grid, "flux"), nullptr);
    uint64_t before = EMPTY_DIGEST;
    uint64_t after = EMPTY_DIGEST;
    digest_dataset(&before, &grid);
    values[1][2] = -0.0f;
    digest_dataset(&after, &grid);
    EXPECT_NE(before, after);
}

TEST(exact_math, agrees_with_the_c_library_to_four_epsilons)
{
    constexpr double tolerance = 4 * DBL_EPSILON;
    for (int i = 1; i < 20000; i++) {
        double x = 2 * std::fmod(i * 0.6180339887498949, 1.0) - 1;
        ASSERT_NEAR(exact_exp(700 * x) / std::exp(700 * x), 1.0, tolerance) << x;
        for (double value : {std::exp(700 * x), 1 + x / 2})
            ASSERT_NEAR(exact_log(value) / std::log(value), 1.0, tolerance) << value;
        double turns = 3 * x;
        ASSERT_NEAR(exact_sin_turns(turns), sinl(2 * M_PIl * turns), tolerance) << turns;
        ASSERT_NEAR(exact_cos_turns(turns), cosl(2 * M_PIl * turns), tolerance) << turns;
    }
    EXPECT_EQ(exact_sin_turns(0.5), 0.0);
    EXPECT_EQ(exact_cos_turns(-0.25), 0.0);
    EXPECT_EQ(exact_cos_turns(2.5), -1.0);
    EXPECT_EQ(exact_exp(0.0), 1.0);
    EXPECT_EQ(exact_log(1.0), 0.0);
}
} // namespace
