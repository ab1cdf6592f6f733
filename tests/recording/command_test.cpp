/* `mote piv` as a shell sees it. */
#include "folder.h"

#include <jansson.h>
#include <sys/wait.h>

namespace
{

class piv_command : public in_folder
{
  protected:
    std::string out, err;

    int shell(const std::string &line)
    {
        setenv("MOTE",
               std::filesystem::canonical("/proc/self/exe").replace_filename("mote").c_str(), 1);
        int status = std::system(("(" + line + ") >.out 2>.err").c_str());
        out = read_file(".out");
        err = read_file(".err");
        return WEXITSTATUS(status);
    }

    int piv(const std::string &arguments)
    {
        return shell("\"$MOTE\" piv --threads 1 " + arguments);
    }

    /* A number from the JSON on stdout. */
    double printed(const char *key, const char *inner = nullptr)
    {
        json_t *object = json_loads(out.c_str(), 0, nullptr), *value = json_object_get(object, key);
        value = inner ? json_object_get(value, inner) : value;
        double number = json_is_number(value) ? json_number_value(value) : NAN;
        json_decref(object);
        return number;
    }

    static void write_frames(int count)
    {
        for (int i = 0; i < count; i++)
            write_file("in/f" + std::to_string(i) + ".pgm", pgm(particles(2 * i, 3 * i)));
    }
};

/* Bilinear, on a grid whose rows run upwards. NaN outside it, or beside a masked vector. */
double interpolate(Columns &field, const char *name, double x, double y)
{
    const std::vector<double> &xs = field["x"], &ys = field["y"], &values = field[name];
    auto columns = size_t(std::count(ys.begin(), ys.end(), ys[0]));
    double i = (x - xs[0]) / (xs[1] - xs[0]), j = (y - ys[0]) / (ys[columns] - ys[0]);
    if (i < 0 || j < 0 || x >= xs.back() || y >= ys.back())
        return NAN;
    const double *low = &values[size_t(j) * columns + size_t(i)], *high = low + columns;
    double across = i - std::floor(i), up = j - std::floor(j);
    return (1 - up) * ((1 - across) * low[0] + across * low[1]) +
           up * ((1 - across) * high[0] + across * high[1]);
}

/* The references have y down. */
void expect_near_reference(const std::string &path, const std::string &reference_path, int height)
{
    Columns field = read_csv(path), reference = read_csv(reference_path);
    ASSERT_FALSE(field.empty()) << path;
    std::vector<double> distances;
    size_t trusted = 0;
    for (size_t i = 0; i < reference["x"].size(); i++) {
        if (reference["flag"][i] != 0)
            continue;
        trusted++;
        double x = reference["x"][i], y = height - 1 - reference["y"][i];
        double distance = std::hypot(interpolate(field, "u", x, y) - reference["u"][i],
                                     interpolate(field, "v", x, y) + reference["v"][i]);
        if (!std::isnan(distance))
            distances.push_back(distance);
    }
    ASSERT_GT(distances.size(), 0.8 * double(trusted)) << reference_path;
    EXPECT_LT(median(distances), 0.1) << reference_path;
    std::cout << reference_path << ": median distance " << median(distances) << " px\n";
}

} // namespace

TEST_F(piv_command, a_pair_gives_a_table_with_y_up)
{
    write_frames(2);
    ASSERT_EQ(piv("in/f0.pgm in/f1.pgm -o out.csv -o out.vti --json --quiet"), 0) << err;
    EXPECT_EQ(err, "");
    EXPECT_THAT(read_file("out.csv"), testing::StartsWith("x,y,u,v,flag"));
    Columns columns = read_csv("out.csv");
    EXPECT_NEAR(median(columns["u"]), 2, 0.02);
    EXPECT_NEAR(median(columns["v"]), -3, 0.02);
    EXPECT_EQ(printed("pairs"), 1);
    EXPECT_EQ(printed("vectors"), columns["u"].size());
    EXPECT_THAT(out, HasSubstr("\"device\": \""));
    EXPECT_GT(printed("seconds", "compute"), 0);
    EXPECT_GE(printed("seconds", "total"),
              printed("seconds", "setup") + printed("seconds", "compute"));
}

TEST_F(piv_command, it_says_how_it_paired_and_where_it_wrote)
{
    write_frames(3);
    ASSERT_EQ(piv("in"), 0) << err;
    EXPECT_EQ(out, "");
    EXPECT_THAT(err, HasSubstr("2 pairs from 3 images, as a sequence"));
    EXPECT_THAT(err, HasSubstr("Wrote f0.pvd and f0_statistics.vti"));
    EXPECT_TRUE(std::filesystem::exists("f0_files/step_000001.vti"));
    EXPECT_THAT(err, HasSubstr("Velocities are in px/frame"));
}

TEST_F(piv_command, the_default_output_replaces_no_finished_result)
{
    write_frames(3);
    ASSERT_EQ(piv("in"), 0) << err;
    std::string earlier = read_file("f0_statistics.vti");
    ASSERT_EQ(piv("in --scale 2 --length-unit mm --dt 1"), 0) << err;
    EXPECT_THAT(err, HasSubstr("Velocities are in mm/s"));
    EXPECT_THAT(err, HasSubstr("Wrote f0-2.pvd"));
    EXPECT_TRUE(read_file("f0_statistics.vti") == earlier);
    write_file("f0-2.pvd.resume", "");
    ASSERT_EQ(piv("in"), 0) << err;
    EXPECT_THAT(err, HasSubstr("Wrote f0-2.pvd")) << "an interrupted run keeps its name";
}

TEST_F(piv_command, options_override_the_settings_file)
{
    write_frames(2);
    write_file("lab.yaml", "scale: 10\ndt: 4\n");
    ASSERT_EQ(piv("in --dt 2 --settings lab.yaml -o out.csv"), 0) << err;
    EXPECT_NEAR(median(read_csv("out.csv")["u"]), 2 * 10 / 2.0, 0.1);
}

TEST_F(piv_command, bad_input_gives_one_line_and_no_output)
{
    write_frames(2);
    write_file("short.pgm", read_file("in/f1.pgm").substr(0, 999));
    write_file("small.pgm", pgm(std::string(size_t{SIDE} * 90, 'x')));
    write_file("bad.yaml", "sacle: 1");
    const std::tuple<const char *, int, const char *> cases[] = {
        {"in/f0.pgm absent.pgm", 1, "absent.pgm: No such file"},
        {"in/f0.pgm short.pgm", 1, "short.pgm: the file is cut short"},
        {"in/f0.pgm small.pgm", 1, "small.pgm is 128x90, but"},
        {"in --mask small.pgm", 1, "small.pgm is 128x90, but"},
        {"in --settings bad.yaml", 1, "did you mean scale?"},
        {"in -o absent/out.vti", 1, "folder does not exist"},
        {"in -o out.h5", 2, "must end in"},
        {"in --pairing both", 2, "--pairing must be"}};
    for (auto [arguments, status, message] : cases) {
        EXPECT_EQ(piv(std::string(arguments) + " --quiet --json -o out.csv"), status) << arguments;
        EXPECT_THAT(err, HasSubstr(message));
        EXPECT_EQ(std::count(err.begin(), err.end(), '\n'), 1) << err;
        EXPECT_EQ(out, "");
        EXPECT_FALSE(std::filesystem::exists("out.csv")) << arguments;
    }
}

TEST_F(piv_command, a_bad_frame_fails_the_command_but_not_the_other_pairs)
{
    write_frames(4);
    write_file("in/f3.pgm", "");
    EXPECT_EQ(piv("in -o out.csv --json --quiet"), 1);
    EXPECT_THAT(err, HasSubstr("in/f3.pgm: the file is empty"));
    EXPECT_EQ(printed("pairs"), 2);
    EXPECT_EQ(printed("failed_pairs"), 1);
    EXPECT_NEAR(median(read_csv("out_000001.csv")["u"]), 2, 0.02);
}

TEST_F(piv_command, a_signal_stops_it_and_the_same_command_goes_on)
{
    write_frames(2);
    for (int i = 2; i < 600; i++)
        std::filesystem::create_symlink(i % 2 ? "f1.pgm" : "f0.pgm",
                                        "in/f" + std::to_string(i) + ".pgm");
    EXPECT_EQ(shell("\"$MOTE\" piv --threads 1 in -o out.pvd & "
                    "while kill -0 $! && ! [ -e out.pvd ]; do :; done; kill $!; wait $!"),
              128 + SIGTERM);
    EXPECT_THAT(err, HasSubstr("run it again"));
    ASSERT_EQ(piv("in -o out.pvd --json"), 0) << err;
    EXPECT_GT(printed("resumed_pairs"), 0);
    EXPECT_EQ(printed("pairs"), 599);
}

TEST_F(piv_command, every_device_writes_the_same_bytes)
{
    write_frames(4);
    write_file("mask.pgm", left_part(30));
    ASSERT_EQ(shell("\"$MOTE\" devices --json"), 0);
    json_t *report = json_loads(out.c_str(), 0, nullptr), *device = nullptr;
    Strings choices = {"cpu --threads 2"};
    size_t i = 0;
    json_array_foreach(json_object_get(report, "devices"), i, device)
    {
        if (json_is_null(json_object_get(device, "turned_down")))
            choices.emplace_back(json_string_value(json_object_get(device, "name")));
    }
    json_decref(report);
    ASSERT_THAT(choices, testing::Contains("cpu:baseline"));
    auto bytes_from = [&](const std::string &choice) {
        EXPECT_EQ(piv("in --mask mask.pgm --background mean -o out.vti --device " + choice), 0)
            << err;
        return read_file("out_000002.vti") + read_file("out_statistics.vti");
    };
    std::string expected = bytes_from("cpu");
    for (const std::string &choice : choices)
        EXPECT_TRUE(bytes_from(choice) == expected) << choice;
    if (choices.back().find("opencl") != 0)
        GTEST_SKIP() << "the CPU agrees with itself, but there is no OpenCL device";
}

/* The references are OpenPIV's, which differs from itself by 0.02 to 0.03 px on these. */
TEST_F(piv_command, real_recordings_agree_with_openpiv)
{
    const char *data = getenv("MOTE_TEST_DATA");
    if (!data)
        GTEST_SKIP() << "MOTE_TEST_DATA is not set";
    std::filesystem::create_directory_symlink(home / data / "piv", "data");
    EXPECT_EQ(piv("data/exp1 -o exp1.csv"), 0) << err;
    expect_near_reference("exp1.csv", "data/exp1/reference.csv", 369);
    EXPECT_EQ(piv("data/challenge2001_a -o vortex.csv"), 0) << err;
    expect_near_reference("vortex.csv", "data/challenge2001_a/reference.csv", 1024);
    EXPECT_EQ(piv("data/jet --mask data/jet/mask.png -o jet.csv"), 0) << err;
    expect_near_reference("jet.csv", "data/jet/reference.csv", 1040);
    const std::string wake = "data/karman_sequence/";
    EXPECT_EQ(piv(wake + " --mask " + wake + "mask.png -o wake.csv"), 0) << err;
    expect_near_reference("wake_000000.csv", wake + "reference_01_02.csv", 765);
    expect_near_reference("wake_000001.csv", wake + "reference_02_03.csv", 765);
    expect_near_reference("wake_000002.csv", wake + "reference_03_04.csv", 765);
}
