// Mote inside another program: short of memory, on two threads, and in that program's modes.
#include "tests/drivers/jobs.h"

#include <cfenv>
#include <clocale>
#include <thread>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace
{
// From frames on disk to files in `folder`.
struct recording_job {
    std::string folder;

    outcome operator()(const mote_device_settings &device) const
    {
        mote_recording_settings settings;
        mote_recording_default_settings(&settings);
        settings.device = device;
        const std::string series = folder + "/flow.pvd", tables = folder + "/flow.csv";
        const char *const frames[] = {"frames"};
        const char *const outputs[] = {series.c_str(), tables.c_str()};
        mote_recording *recording = nullptr;
        outcome result;
        result.status = mote_recording_read_settings("piv.yaml", &settings, &result.error);
        if (result.status == MOTE_OK)
            result.status =
                mote_recording_open(frames, 1, &settings, nullptr, &recording, &result.error);
        if (result.status == MOTE_OK)
            result.status = mote_recording_run(recording, outputs, 2, nullptr, &result.error);
        mote_recording_close(recording);
        return result;
    }
};

job job_into(const std::string &folder, const std::string &kind)
{
    std::filesystem::remove_all(folder);
    std::filesystem::create_directory(folder);
    if (kind == "recording")
        return recording_job{folder};
    return transport_job{kind == "reactor" ? "reactor.xml" : "shield.xml",
                         3,
                         100,
                         {folder + "/all.vtm", folder + "/flux.csv", folder + "/statepoint.h5"}};
}

// HDF5 files hold times, so only their names count.
std::map<std::string, size_t> files_in(const std::string &folder)
{
    std::map<std::string, size_t> files;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(folder))
        if (entry.is_regular_file())
            files[entry.path().lexically_relative(folder)] =
                entry.path().extension() == ".h5"
                    ? 0
                    : std::hash<std::string>()(read_file(entry.path()));
    return files;
}

class host : public with_driver, public testing::WithParamInterface<std::string>
{
  protected:
    mote_device_settings settings = on("cpu");
    std::map<std::string, size_t> expected;

    void SetUp() override
    {
        with_driver::SetUp();
        // Double pulses, which only their contents give away.
        for (unsigned i = 0; i < 6; i++)
            write_file("frames/" + std::to_string(i) + ".pgm",
                       pgm(particles(2.5 * (i % 2), 0, 1 + i / 2).substr(0, size_t{64} * SIDE)));
        write_file("piv.yaml", "windows: [16]\noverlap: [0.25]\nscale: 0.0125\ndt: 0.001\n"
                               "background: mean\n");
        settings.threads = 2;
        const outcome result = job_into("plain", GetParam())(settings);
        ASSERT_EQ(result.status, MOTE_OK) << result.error.message;
        expected = files_in("plain");
        ASSERT_GT(expected.size(), 3U);
    }

    void fail_each_allocation()
    {
        long failing = 1;
        for (; !HasFailure(); failing++) {
            SCOPED_TRACE(failing);
            const job work = job_into("out", GetParam());
            watch_allocations(failing);
            const outcome result = run(work, settings);
            const allocation_count count = stop_watching_allocations();
            EXPECT_EQ(count.leaked, 0);
            if (result.status == MOTE_OK) {
                EXPECT_EQ(files_in("out"), expected);
            } else {
                EXPECT_THAT(result.status, testing::AnyOf(MOTE_NO_MEMORY, MOTE_WRITE_FAILED));
                EXPECT_THAT(result.error.message, testing::ContainsRegex("memory|thread"));
            }
            if (count.asked < failing)
                break;
        }
        EXPECT_GT(failing, 50);
        std::printf("%ld allocations\n", failing - 1);
    }
};

INSTANTIATE_TEST_SUITE_P(engines, host, testing::Values("reactor", "shield", "recording"),
                         [](const auto &each) { return each.param; });

TEST_P(host, each_failing_allocation_gives_the_right_files_or_a_clean_error)
{
    settings = on("opencl");
    settings.threads = 2;
    run(job_into("out", GetParam()), settings); // fills the cache
    fail_each_allocation();
}

TEST_P(host, runs_on_several_threads_do_not_disturb_each_other)
{
    const Strings folders = {"cpu", "opencl", "cpu:baseline", "opencl:0"};
    std::vector<std::thread> threads;
    threads.reserve(folders.size());
    for (const std::string &name : folders)
        threads.emplace_back([&name, work = job_into(name, GetParam())] {
            mote_device_settings own = on(name.c_str());
            own.threads = 2;
            const outcome result = work(own);
            EXPECT_EQ(result.status, MOTE_OK) << result.error.message;
        });
    for (std::thread &thread : threads)
        thread.join();
    for (const std::string &name : folders)
        EXPECT_EQ(files_in(name), expected) << name;
}

// Everything but the flags that record what has happened.
unsigned float_controls()
{
#ifdef __x86_64__
    return _mm_getcsr() & ~0x3fU;
#else
    return std::fegetround();
#endif
}

TEST_P(host, the_locale_and_the_floating_point_mode_neither_matter_nor_change)
{
    for (const char *device : {"cpu", "opencl"}) {
        const job work = job_into("out", GetParam());
        std::snprintf(settings.device, sizeof settings.device, "%s", device);
        ASSERT_NE(std::setlocale(LC_ALL, "de_DE"), nullptr) << "run this through ctest";
        std::fesetround(FE_UPWARD);
        feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
#ifdef __x86_64__
        _mm_setcsr(_mm_getcsr() | 0x8040); // denormals are zero
#endif
        const unsigned before = float_controls();
        const outcome result = work(settings);
        const unsigned after = float_controls();
        const std::string half = std::to_string(0.5);
        std::fesetenv(FE_DFL_ENV);
        std::setlocale(LC_ALL, "C");
        EXPECT_EQ(result.status, MOTE_OK) << result.error.message;
        EXPECT_EQ(after, before);
        EXPECT_EQ(half, "0,500000");
        EXPECT_EQ(files_in("out"), expected);
    }
}
} // namespace
