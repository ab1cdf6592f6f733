// Short jobs for both engines, run through the public API.
#ifndef MOTE_TESTS_DRIVERS_JOBS_H
#define MOTE_TESTS_DRIVERS_JOBS_H

#include "tests/recording/folder.h"

#include <functional>

extern "C" {
#include "core/base/digest.h"
#include "core/base/error.h"
#include "mote/plan.h"
#include "mote/ranks.h"
#include "mote/timeline.h"
#include "tests/drivers/icd/pose.h"
#include "tests/drivers/shim.h"
}

struct outcome {
    mote_status status = MOTE_OK;
    mote_error error = {""};
    uint64_t digest = EMPTY_DIGEST;
    std::string device, warnings, attributes;
    std::vector<float> velocities;        // of the last pair
    std::map<std::string, double> tables; // the first mean of each
    mote_estimate k = {}, leakage = {};

    void take(const mote_dataset *dataset)
    {
        digest_dataset(&digest, dataset);
        if (const mote_array *means = mote_dataset_find(dataset, "mean"))
            tables[dataset->name] = *static_cast<const double *>(means->values);
        for (int i = 0; i < dataset->attribute_count; i++)
            attributes +=
                std::string(dataset->attributes[i].name) + "=" + dataset->attributes[i].text + "\n";
    }
};

using job = std::function<outcome(const mote_device_settings &)>;

inline mote_device_settings on(const char *name, mote_timeline *timeline = nullptr)
{
    mote_device_settings settings = {};
    std::snprintf(settings.device, sizeof settings.device, "%s", name);
    settings.threads = 1;
    settings.timeline = timeline;
    return settings;
}

// A ball of the fixtures' two-group fuel.
inline std::string ball(const std::string &radius, const std::string &settings,
                        const std::string &material = "1")
{
    return "<model><materials><cross_sections>" FIXTURES "/mgxs.h5</cross_sections>"
           "<material id='1'><density units='macro'/><macroscopic name='fuel'/></material>"
           "</materials><geometry><surface id='1' type='sphere' coeffs='0 0 0 " +
           radius + "' boundary='vacuum'/><cell id='1' material='" + material +
           "' region='-1'/></geometry><settings><energy_mode>multi-group</energy_mode>"
           "<particles>100</particles><batches>3</batches>" +
           settings +
           "</settings><tallies>"
           "<mesh id='1' dimension='2 1 1' lower_left='-9.5 -9.5 -9.5' upper_right='9.5 9.5 9.5'/>"
           "<filter id='1' type='mesh' bins='1'/><tally id='1' filters='1' scores='flux'/>"
           "<tally id='2' scores='flux'/></tallies></model>";
}

inline const std::string FIXED_SOURCE =
    "<run_mode>fixed source</run_mode><source><space type='point' parameters='0 0 0'/></source>";

// They split on one side and play roulette on the other.
inline const std::string WINDOWS =
    "<create_fission_neutrons>false</create_fission_neutrons>"
    "<mesh id='2' dimension='2 1 1' lower_left='-3 -3 -3' upper_right='3 3 3'/>"
    "<weight_windows id='1' mesh='2' particle_type='neutron' energy_bounds='0 2e7' "
    "lower_ww_bounds='0.1 1.5' upper_ww_bounds='0.5 7.5'/>"
    "<weight_windows_on>true</weight_windows_on>";

struct transport_job {
    const char *model;
    int batches = 3, particles = 100;
    Strings outputs = {};
    int reset_after = 0; // calls of advance

    mote_status finish(mote_transport *run, outcome &result) const
    {
        for (int calls = 1; !mote_transport_get_progress(run).is_finished; calls++) {
            MOTE_TRY(mote_transport_advance(run, &result.error));
            if (calls == reset_after)
                mote_transport_reset(run);
        }
        const mote_dataset *const *datasets = nullptr;
        int count = 0;
        MOTE_TRY(mote_transport_results(run, &datasets, &count, &result.error));
        for (int i = 0; i < count; i++)
            result.take(datasets[i]);
        for (const std::string &path : outputs)
            MOTE_TRY(mote_transport_write(run, path.c_str(), &result.error));
        const mote_transport_summary summary = mote_transport_summarize(run);
        result.device = summary.device;
        result.k = summary.k;
        result.leakage = summary.leakage;
        for (int i = 0; i < summary.warning_count; i++)
            result.warnings += summary.warnings[i];
        return MOTE_OK;
    }

    outcome operator()(const mote_device_settings &device) const
    {
        mote_transport_settings settings = mote_transport_default_settings();
        settings.batches = batches;
        settings.particles = particles;
        mote_transport *run = nullptr;
        outcome result;
        result.status = mote_transport_open(model, &settings, &device, &run, &result.error);
        if (result.status == MOTE_OK)
            result.status = finish(run, result);
        mote_transport_close(run);
        return result;
    }
};

inline const std::string &frame(int number)
{
    static const std::string frames[] = {particles(0, 0), particles(1.25, 0.5),
                                         particles(3, -0.25)};
    return frames[number % 3];
}

struct piv_job {
    int pairs = 2;
    bool is_ensemble = false;
    int side = 32, window = 16; // px; no window for the standard passes
    bool is_announced = true;

    mote_image image(int number) const
    {
        return {side, side, MOTE_PIXEL_UINT8, SIDE, frame(number).data()};
    }

    mote_status measure(mote_piv *piv, outcome &result) const
    {
        mote_error *error = &result.error;
        const mote_dataset *field = nullptr;
        if (is_announced)
            mote_piv_expect(piv, pairs * (is_ensemble ? mote_piv_ensemble_sweeps(piv) : 1));
        while (!field) {
            for (int pair = 0; pair < pairs; pair++) {
                const mote_image first = image(pair), second = image(pair + 1);
                MOTE_TRY(is_ensemble ? mote_piv_ensemble_add(piv, &first, &second, error)
                                     : mote_piv_process(piv, &first, &second, &field, error));
                if (field)
                    result.take(field);
            }
            if (is_ensemble)
                MOTE_TRY(mote_piv_ensemble_end_sweep(piv, &field, error));
        }
        result.take(field);
        const auto *values = static_cast<const float *>(field->arrays[0].values);
        result.velocities.assign(values, values + 3 * mote_dataset_count(field, MOTE_ON_POINTS));
        result.device = mote_piv_device_name(piv);
        result.warnings = mote_piv_device_fault(piv) ? mote_piv_device_fault(piv) : "";
        return MOTE_OK;
    }

    outcome operator()(const mote_device_settings &device) const
    {
        mote_piv_settings settings;
        mote_piv_default_settings(&settings);
        if (window)
            settings.windows = {1, {double(window)}};
        mote_piv *piv = nullptr;
        outcome result;
        result.status = mote_piv_create(&settings, &device, side, side, &piv, &result.error);
        if (result.status == MOTE_OK)
            result.status = measure(piv, result);
        mote_piv_destroy(piv);
        return result;
    }
};

// Starts in an empty folder with the models, an empty cache and the default pose.
class with_driver : public in_folder
{
  protected:
    void SetUp() override
    {
        in_folder::SetUp();
        write_file("reactor.xml", ball("9", "<inactive>1</inactive>"));
        write_file("shield.xml", ball("2.5", FIXED_SOURCE + WINDOWS));
        setenv("MOTE_CACHE_DIR", "cache", 1);
        unsetenv("MOTE_DEVICE");
        reset_pose();
        posed_log = {};
        cpu_launch_microseconds = 0;
    }

    // Every run must leave the driver as it found it.
    static outcome run(const job &work, const mote_device_settings &settings)
    {
        posed_log = {};
        outcome result = work(settings);
        EXPECT_EQ(posed_log.misuses, 0);
        EXPECT_EQ(posed_log.live_objects, 0);
        EXPECT_EQ(posed_log.live_mappings, 0);
        return result;
    }

    static uint64_t right_bits(const job &work)
    {
        const outcome result = run(work, on("cpu"));
        EXPECT_EQ(result.status, MOTE_OK) << result.error.message;
        return result.digest;
    }

    // Makes the job take about so long on the CPU, and the GPU so many times as fast.
    static void set_pace(const job &work, double seconds, double speedup)
    {
        cpu_launch_microseconds = 1000000;
        run(work, on("cpu"));
        cpu_launch_microseconds = std::llround(1e12 * seconds / double(posed_log.microseconds));
        pose.launch_microseconds = std::llround(double(cpu_launch_microseconds) / speedup);
    }
};

#endif
