/* A test that opens and runs recordings through the C API. */
#ifndef MOTE_TESTS_RECORDING_FIXTURE_H
#define MOTE_TESTS_RECORDING_FIXTURE_H

#include "folder.h"
#include "mote/recording.h"

#include <memory>

using testing::ElementsAre;
using testing::IsEmpty;

inline std::vector<const char *> pointers(const Strings &texts)
{
    std::vector<const char *> list;
    for (const std::string &text : texts)
        list.push_back(text.c_str());
    return list;
}

inline std::string frame_name(int number)
{
    return "in/f" + std::to_string(number) + ".pgm";
}

/* Frame i moves 1 + i / 4 px to the right by the next, and 1 px down. */
inline void write_sequence(int frames)
{
    for (int i = 0; i < frames; i++)
        write_file(frame_name(i), pgm(particles(i + i * (i - 1) / 8.0, i)));
}

class recording : public in_folder
{
  protected:
    mote_recording_settings settings{};
    std::unique_ptr<mote_recording, void (*)(mote_recording *)> opened{nullptr,
                                                                       mote_recording_close};
    mote_error error{};
    Strings warnings;
    size_t stop_at = SIZE_MAX;
    mote_recording_observer observer{[](void *self, const char *, size_t done, size_t) {
                                         return done < static_cast<recording *>(self)->stop_at;
                                     },
                                     [](void *self, const char *text) {
                                         static_cast<recording *>(self)->warnings.emplace_back(
                                             text);
                                     },
                                     this};

    recording()
    {
        mote_recording_default_settings(&settings);
        set("device", "cpu");
        set("threads", "1");
    }

    void set(const char *name, const char *text)
    {
        void *owner = nullptr;
        const mote_setting *setting = mote_recording_find_setting(&settings, name, &owner);
        ASSERT_NE(setting, nullptr);
        ASSERT_EQ(mote_setting_parse(setting, text, owner, &error), MOTE_OK) << error.message;
    }

    mote_status open(const Strings &paths)
    {
        mote_recording *created = nullptr;
        warnings.clear();
        mote_status status = mote_recording_open(pointers(paths).data(), paths.size(), &settings,
                                                 &observer, &created, &error);
        opened.reset(created);
        return status;
    }

    /* "first second" for each pair, or the error. */
    Strings pairs(const Strings &paths)
    {
        if (open(paths) != MOTE_OK)
            return {error.message};
        Strings list;
        for (size_t i = 0; i < mote_recording_pair_count(opened.get()); i++) {
            mote_pair pair = mote_recording_pair(opened.get(), i);
            list.push_back(std::filesystem::path(pair.first).stem().string() + " " +
                           std::filesystem::path(pair.second).stem().string());
        }
        return list;
    }

    Strings pairs_in_folder(const Strings &names)
    {
        std::filesystem::remove_all("in");
        for (const std::string &name : names)
            write_file("in/" + name + (name.find('.') == std::string::npos ? ".pgm" : ""), "P5");
        return pairs({"in"});
    }

    mote_status run(const Strings &outputs, const Strings &paths = {"in"})
    {
        mote_status status = open(paths);
        return status != MOTE_OK ? status
                                 : mote_recording_run(opened.get(), pointers(outputs).data(),
                                                      outputs.size(), &observer, &error);
    }

    void run_until(size_t pair, const Strings &outputs)
    {
        stop_at = pair;
        EXPECT_EQ(run(outputs), MOTE_CANCELLED);
        stop_at = SIZE_MAX;
    }

    const mote_recording_summary &summary()
    {
        return *mote_recording_summarise(opened.get());
    }

    Strings advice()
    {
        return {summary().advice, summary().advice + summary().advice_count};
    }

    /* The median of u in one pair. */
    double shift(size_t index)
    {
        const mote_dataset *result = nullptr;
        if (mote_recording_compute(opened.get(), index, &observer, &result, &error) != MOTE_OK)
            return NAN;
        const auto *velocity = static_cast<const float *>(result->arrays[0].values);
        std::vector<double> u;
        for (size_t i = 0; i < mote_dataset_count(result, MOTE_ON_POINTS); i++)
            u.push_back(velocity[3 * i]);
        return median(u);
    }

    std::string read_settings(const std::string &text, const char *path = "piv.yaml")
    {
        write_file(path, text);
        return mote_recording_read_settings(path, &settings, &error) ? error.message : "";
    }
};

#endif
