// Choosing, testing and caching OpenCL devices, with the driver made to pose as others.
#include "tests/device/rig.h"

#include <filesystem>
#include <fstream>
#include <map>

extern "C" {
#include "core/device/opencl.h"
#include "core/verify/verify.h"
}

using testing::HasSubstr;
using testing::StartsWith;

namespace
{
struct disguise {
    bool has_platform = true;
    std::map<cl_device_info, std::string> texts;
    std::string original, replacement; // in every program's source
    int compilations = 0;
} driver;
} // namespace

#define WRAP(result, name, ...)                                                                    \
    extern "C" decltype(name) __real_##name;                                                       \
    extern "C" result __wrap_##name(__VA_ARGS__)

WRAP(cl_int, clGetPlatformIDs, cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    const cl_int platform_not_found = -1001;
    return driver.has_platform ? __real_clGetPlatformIDs(room, platforms, count)
                               : platform_not_found;
}

WRAP(cl_int, clGetDeviceInfo, cl_device_id id, cl_device_info what, size_t room, void *value,
     size_t *size)
{
    cl_int code = __real_clGetDeviceInfo(id, what, room, value, size);
    if (driver.texts.count(what))
        std::snprintf(static_cast<char *>(value), room, "%s", driver.texts[what].c_str());
    return code;
}

WRAP(cl_program, clCreateProgramWithSource, cl_context context, cl_uint count, const char **texts,
     const size_t *lengths, cl_int *code)
{
    std::string source = texts[0];
    size_t place = source.find(driver.original);
    if (place != std::string::npos)
        source.replace(place, driver.original.size(), driver.replacement);
    const char *text = source.c_str();
    driver.compilations++;
    return __real_clCreateProgramWithSource(context, count, &text, lengths, code);
}

namespace
{
// Sets a variable of the environment for a while.
class variable
{
    const char *name;
    std::string previous;

  public:
    variable(const char *variable_name, const char *value)
        : name(variable_name), previous(getenv(name) ? getenv(name) : "")
    {
        setenv(name, value, 1);
    }
    ~variable()
    {
        previous.empty() ? unsetenv(name) : setenv(name, previous.c_str(), 1);
    }
};

// The device that the settings give, or the error.
std::string choice_for(const char *name, bool relaxed = false)
{
    mote_device_settings settings = settings_for(name, 1, relaxed);
    device *opened = nullptr;
    mote_error error;
    if (device_open(&settings, &opened, &error) != MOTE_OK)
        return std::string("error: ") + error.message;
    const device_traits traits = *device_describe(opened);
    device_close(opened);
    EXPECT_EQ(traits.is_exact, traits.is_native || !relaxed);
    return traits.name;
}

float divide_on(const char *name)
{
    rig on(settings_for(name));
    floats results(64);
    EXPECT_EQ(on.apply(OP_DIVIDE, floats(64, 6.0f), floats(64, 3.0f), results), MOTE_OK);
    return results[63];
}

class opencl : public testing::Test
{
  protected:
    std::filesystem::path cache = testing::TempDir() + "mote-cache-" + std::to_string(getpid());
    variable cache_folder{"MOTE_CACHE_DIR", (cache / "made on demand").c_str()};

    void TearDown() override
    {
        driver = {};
        std::filesystem::remove_all(cache);
    }
};

TEST_F(opencl, a_driver_that_is_too_old_is_turned_down)
{
    driver.texts[CL_DEVICE_OPENCL_C_VERSION] = "OpenCL C 1.1 Mesa";
    EXPECT_THAT(choice_for("opencl:0", true), HasSubstr("older than OpenCL C 1.2"));
    EXPECT_THAT(choice_for("opencl:0"), HasSubstr("older than OpenCL C 1.2"));
}

TEST_F(opencl, no_platform_is_an_error_only_when_one_is_asked_for)
{
    driver.has_platform = false;
    EXPECT_EQ(divide_on("auto"), 2.0f);
    EXPECT_THAT(choice_for("opencl"), StartsWith("error: there is no OpenCL device"));
    EXPECT_THAT(choice_for("opencl:0"), StartsWith("error: there is no opencl:0"));
    mote_device_list list;
    ASSERT_EQ(mote_list_devices(&list, nullptr), MOTE_OK);
    EXPECT_EQ(list.devices[list.count - 1].kind, MOTE_NATIVE_CPU);
}

TEST_F(opencl, the_setting_wins_over_the_environment_and_bad_names_are_refused)
{
    variable chosen("MOTE_DEVICE", "cpu:baseline");
    EXPECT_EQ(choice_for(""), "cpu:baseline (1 thread)");
    EXPECT_THAT(choice_for("opencl:0", true), StartsWith("opencl:0 ("));
    for (const char *name : {"gpu", "cpu:", "cpu:avx3", "opencl:", "opencl:-1", "opencl:0x"})
        EXPECT_THAT(choice_for(name), StartsWith("error: device must be"));
    variable mistaken("MOTE_DEVICE", "cuda");
    EXPECT_THAT(choice_for(""), StartsWith("error: MOTE_DEVICE: "));
}

TEST_F(opencl, an_inexact_device_is_turned_down_by_name_unless_relaxed)
{
    const char *const flaws[][3] = {{"a * b - c", "fma(a, b, -c)", "fuses"},
                                    {"c / 3.0f", "c * (1.0f / 3.0f)", "division"}};
    for (const auto &[original, replacement, cause] : flaws) {
        driver.original = original;
        driver.replacement = replacement;
        driver.texts[CL_DRIVER_VERSION] = cause; // another driver is tested anew
        driver.compilations = 0;
        EXPECT_THAT(choice_for("opencl:0"), HasSubstr(cause));
        EXPECT_EQ(driver.compilations, 1);
        EXPECT_THAT(choice_for("opencl:0", true), testing::EndsWith(", relaxed)"));
        mote_device_list list;
        ASSERT_EQ(mote_list_devices(&list, nullptr), MOTE_OK);
        EXPECT_THAT(list.devices[list.count - 1].refusal, HasSubstr(cause));
    }
}

TEST_F(opencl, a_failed_build_reports_the_compilers_words_and_is_not_remembered)
{
    driver.original = "a * b - c";
    driver.replacement = "no_such_name";
    EXPECT_THAT(choice_for("opencl:0"), HasSubstr("no_such_name"));
    driver = {};
    EXPECT_THAT(choice_for("opencl:0"), StartsWith("opencl:0"));
}

TEST_F(opencl, programs_compile_once_and_a_damaged_cache_only_costs_time)
{
    EXPECT_EQ(divide_on("opencl:0"), 2.0f);
    EXPECT_EQ(divide_on("opencl:0"), 2.0f);
    EXPECT_EQ(driver.compilations, 2); // the self-test and the trial program
    for (const auto &entry : std::filesystem::directory_iterator(cache / "made on demand"))
        std::fstream(entry.path()).seekp(static_cast<long>(entry.file_size() / 2)) << "damage";
    EXPECT_EQ(divide_on("opencl:0"), 2.0f);
    EXPECT_EQ(driver.compilations, 4);
    for (const auto &entry : std::filesystem::directory_iterator(cache / "made on demand"))
        std::filesystem::resize_file(entry.path(), entry.file_size() / 2);
    EXPECT_EQ(divide_on("opencl:0"), 2.0f);
    EXPECT_EQ(divide_on("opencl:0"), 2.0f);
    EXPECT_EQ(driver.compilations, 6);
    variable unwritable("MOTE_CACHE_DIR", "/dev/null/cache");
    EXPECT_EQ(divide_on("opencl:0"), 2.0f);
}

TEST_F(opencl, the_cache_gives_only_the_revision_asked_for)
{
    arena memory = {};
    size_t bytes = 0;
    cache_store({7, 1}, "old", 3);
    cache_store({7, 2}, "newer", 5);
    EXPECT_EQ(cache_fetch({7, 1}, &memory, &bytes), nullptr);
    EXPECT_STREQ(static_cast<char *>(cache_fetch({7, 2}, &memory, &bytes)), "newer");
    EXPECT_EQ(bytes, 5U);
    arena_free(&memory);
}

template <int operation>
mote_status solve(const mote_device_settings *settings, uint64_t *digest, mote_error *)
{
    floats results;
    MOTE_TRY(rig(*settings).apply(operation, floats(256, 3.0f), floats(256, 7.0f), results));
    digest_bytes(digest, results.data(), results.size() * sizeof(float));
    return MOTE_OK;
}

using outcomes = std::map<std::string, mote_verify_outcome>;

outcomes verify_one(verify_problem problem, mote_status expected)
{
    const verify_problem *const problems[] = {&problem, nullptr};
    outcomes found;
    auto note = [](void *context, const mote_verify_run *run) {
        if (run->outcome != MOTE_VERIFY_TURNED_DOWN)
            (*static_cast<outcomes *>(context))[run->device] = run->outcome;
    };
    EXPECT_EQ(verify_problems(problems, note, &found, nullptr), expected) << problem.name;
    EXPECT_EQ(found.count("cpu:baseline") + found.count("opencl:0"), 2U);
    return found;
}

TEST(verify, fails_on_just_the_devices_where_a_kernel_differs)
{
    for (const auto &[name, outcome] : verify_one({"sound", solve<OP_DIVIDE>}, MOTE_OK))
        EXPECT_EQ(outcome, MOTE_VERIFY_AGREES) << name;
    for (const auto &[name, outcome] :
         verify_one({"last bit", solve<OP_WRONG_IN_OPENCL>}, MOTE_RUN_FAILED))
        EXPECT_EQ(outcome, name[0] == 'o' ? MOTE_VERIFY_DIFFERS : MOTE_VERIFY_AGREES) << name;
    for (const auto &[name, outcome] :
         verify_one({"lanes", solve<OP_LANE_DEPENDENT>}, MOTE_RUN_FAILED))
        EXPECT_EQ(outcome, name == "cpu:baseline" ? MOTE_VERIFY_AGREES : MOTE_VERIFY_DIFFERS);
}

TEST(verify, fails_when_threads_matter_or_a_run_breaks)
{
    auto by_threads = [](const mote_device_settings *settings, uint64_t *digest, mote_error *) {
        *digest = settings->threads == 2;
        return MOTE_OK;
    };
    auto broken = [](const mote_device_settings *, uint64_t *, mote_error *error) {
        return MOTE_FAIL(error, MOTE_DEVICE_FAILED, "lost");
    };
    EXPECT_EQ(verify_one({"threads", by_threads}, MOTE_RUN_FAILED)["cpu:baseline"],
              MOTE_VERIFY_DIFFERS);
    EXPECT_EQ(verify_one({"broken", broken}, MOTE_RUN_FAILED)["opencl:0"], MOTE_VERIFY_FAILED);
}
} // namespace
