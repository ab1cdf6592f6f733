// The writers' text and their behaviour on failure. ParaView reads their files in tests/host.
#include "mote/output.h"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <charconv>
#include <cmath>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>

namespace
{

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

mote_array column(const char *name, mote_value_type type, const void *values,
                  mote_location location = MOTE_ON_ROWS, int components = 1)
{
    return {name, "", type, location, components, values};
}

mote_dataset table_of(const mote_array *arrays, int count, size_t rows)
{
    mote_dataset table{};
    table.name = "table";
    table.kind = MOTE_TABLE;
    table.rows = rows;
    table.array_count = count;
    table.arrays = arrays;
    return table;
}

mote_dataset grid_of(const mote_array *arrays, int count, int x, int y, int z)
{
    mote_dataset grid = table_of(arrays, count, 0);
    grid.kind = MOTE_REGULAR_GRID;
    const int points[] = {x, y, z};
    for (int axis = 0; axis < 3; axis++) {
        grid.points[axis] = points[axis];
        grid.origin[axis] = 10 * axis;
        grid.spacing[axis] = 0.5;
    }
    return grid;
}

// Writes fail past this many bytes in a file, as on a full disk.
class SmallDisk
{
  public:
    explicit SmallDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN))
    {
        getrlimit(RLIMIT_FSIZE, &usual_);
        const rlimit small = {bytes, usual_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &small);
    }
    ~SmallDisk()
    {
        setrlimit(RLIMIT_FSIZE, &usual_);
        std::signal(SIGXFSZ, handler_);
    }

  private:
    void (*handler_)(int);
    rlimit usual_{};
};

class output : public testing::Test
{
  protected:
    void SetUp() override
    {
        std::string name = testing::TempDir() + "mote-output-XXXXXX";
        folder = mkdtemp(name.data());
    }
    void TearDown() override
    {
        fs::remove_all(folder);
    }

    std::string at(const std::string &name) const
    {
        return folder + "/" + name;
    }

    std::string read(const std::string &name) const
    {
        std::ifstream file(at(name));
        return {std::istreambuf_iterator<char>(file), {}};
    }

    std::map<std::string, std::string> files() const
    {
        std::map<std::string, std::string> found;
        for (const auto &entry : fs::recursive_directory_iterator(folder)) {
            const std::string name = entry.path().lexically_relative(folder);
            found[name] = entry.is_directory() ? "" : read(name);
        }
        return found;
    }

    std::string csv(const mote_dataset &dataset)
    {
        EXPECT_EQ(mote_write_dataset(at("t.CSV").c_str(), &dataset, &error), MOTE_OK);
        return read("t.CSV");
    }

    std::string refusal(const std::string &name, unsigned formats, const std::string &input = "")
    {
        const std::string path = at(input);
        const char *inputs[] = {path.c_str()};
        const mote_status status =
            mote_output_check(at(name).c_str(), formats, inputs, input.empty() ? 0 : 1, &error);
        return status == MOTE_OK ? "" : error.message;
    }

    template <typename Real>
    void expect_round_trip(mote_value_type type)
    {
        using Limits = std::numeric_limits<Real>;
        std::vector<Real> values = {Limits::max(), Limits::min(), Limits::denorm_min()};
        for (int power = Limits::min_exponent; power < Limits::max_exponent; power++)
            values.push_back(std::ldexp(Real(1), power));
        std::mt19937_64 random(1);
        while (values.size() < 100000) {
            const uint64_t bits = random();
            Real any;
            std::memcpy(&any, &bits, sizeof any);
            if (std::isfinite(any))
                values.insert(values.end(), {any, Real(bits % 100000) / 1000, Real(bits) / 1e19f});
        }
        const mote_array array = column("a", type, values.data());
        const std::string text = csv(table_of(&array, 1, values.size()));
        const char *line = text.c_str() + 1;
        for (const Real value : values) {
            Real back = 0;
            line = std::from_chars(line + 1, text.c_str() + text.size(), back).ptr;
            ASSERT_EQ(back, value);
        }
    }

    std::string folder;
    mote_error error{};
};

TEST_F(output, csv_numbers_read_back_exactly)
{
    expect_round_trip<float>(MOTE_FLOAT32);
    expect_round_trip<double>(MOTE_FLOAT64);
}

TEST_F(output, csv_numbers_are_brief)
{
    const float singles[] = {0.1f, -1500, 2.5e-7f, 0, INFINITY};
    const double doubles[] = {0.1, 1e14, -0.00125, 1e20, NAN};
    const int32_t integers[] = {0, -1, 10, INT32_MIN, INT32_MAX};
    const mote_array arrays[] = {column("f", MOTE_FLOAT32, singles),
                                 column("d", MOTE_FLOAT64, doubles),
                                 column("i", MOTE_INT32, integers)};
    EXPECT_EQ(csv(table_of(arrays, 3, 5)), "f,d,i\n0.1,0.1,0\n-1500,100000000000000,-1\n"
                                           "2.5e-7,-0.00125,10\n0,1e20,-2147483648\n"
                                           "inf,NaN,2147483647\n");
}

TEST_F(output, csv_text_stays_text)
{
    const char *names[] = {"fuel, \"hot\"", "=1+1", "two\nlines", "Wärme"};
    const mote_array array = column("@cell", MOTE_TEXT, names);
    EXPECT_EQ(csv(table_of(&array, 1, 4)),
              "'@cell\n\"fuel, \"\"hot\"\"\"\n'=1+1\n\"two\nlines\"\nWärme\n");
}

TEST_F(output, csv_of_a_plane_flow_has_nan_where_hidden)
{
    const float velocity[] = {1, -2, 0, 0, 0, 0};
    const uint8_t flag[] = {1, 2}, ghosts[] = {0, MOTE_HIDDEN_POINT};
    const mote_array arrays[] = {column("velocity", MOTE_FLOAT32, velocity, MOTE_ON_POINTS, 3),
                                 column("flag", MOTE_UINT8, flag, MOTE_ON_POINTS),
                                 column(MOTE_GHOST_ARRAY, MOTE_UINT8, ghosts, MOTE_ON_POINTS)};
    EXPECT_EQ(csv(grid_of(arrays, 3, 2, 1, 1)), "x,y,u,v,flag\n0,10,1,-2,1\n0.5,10,NaN,NaN,2\n");
}

TEST_F(output, csv_of_cells_gives_their_centres)
{
    const float flux[] = {1, 2, 3, 4};
    const mote_array array = column("flux", MOTE_FLOAT32, flux, MOTE_ON_CELLS, 2);
    mote_dataset grid = grid_of(&array, 1, 2, 2, 3);
    EXPECT_EQ(csv(grid), "x,y,z,flux:0,flux:1\n0.25,10.25,20.25,1,2\n0.25,10.25,20.75,3,4\n");
    const double edges[] = {0, 2, 8};
    grid.kind = MOTE_RECTILINEAR_GRID;
    grid.coordinates[0] = grid.coordinates[1] = grid.coordinates[2] = edges;
    EXPECT_EQ(csv(grid), "x,y,z,flux:0,flux:1\n1,1,1,1,2\n1,1,5,3,4\n");
    const double corners[] = {0, 0, 0, 4, 0, 0, 0, 2, 0, 4, 6, 4};
    grid = grid_of(&array, 1, 2, 2, 1);
    grid.kind = MOTE_CURVED_GRID;
    grid.positions = corners;
    EXPECT_EQ(csv(grid), "x,y,z,flux:0,flux:1\n2,2,1,1,2\n");
}

TEST_F(output, check_names_each_problem_and_changes_nothing)
{
    std::ofstream(at("mgxs.h5")) << "library";
    std::ofstream(at("taken_files")) << "a file";
    fs::create_symlink("mgxs.h5", at("link.h5"));
    fs::create_directory(at("folder.vti"));
    const auto before = files();
    const unsigned formats = MOTE_FORMAT_VTI | MOTE_FORMAT_VTM | MOTE_FORMAT_H5;
    EXPECT_EQ(refusal("new.VtI", formats, "mgxs.h5"), "");
    EXPECT_EQ(refusal("mgxs.h5", formats), "");
    EXPECT_THAT(refusal("new.csv", formats), HasSubstr("must end in .vti, .vtm or .h5"));
    EXPECT_THAT(refusal("vti", formats), HasSubstr("must end in"));
    EXPECT_THAT(refusal("link.h5", formats, "mgxs.h5"), HasSubstr("would replace the input"));
    EXPECT_THAT(refusal("absent/new.vti", formats), HasSubstr("folder does not exist"));
    EXPECT_THAT(refusal("folder.vti", formats), HasSubstr("it is a folder"));
    EXPECT_THAT(refusal("taken.vtm", formats), HasSubstr("taken_files"));
    EXPECT_EQ(files(), before);
}

TEST_F(output, a_format_that_cannot_hold_the_dataset_is_refused)
{
    const mote_dataset table = table_of(nullptr, 0, 0);
    EXPECT_EQ(mote_write_dataset(at("a.vti").c_str(), &table, &error), MOTE_BAD_SETTING);
    EXPECT_THAT(error.message, HasSubstr(".vtt"));
    EXPECT_TRUE(files().empty());
}

TEST_F(output, a_full_disk_leaves_earlier_files_whole_and_nothing_else)
{
    const std::vector<double> values(10000, 0.125);
    const mote_array array = column("a", MOTE_FLOAT64, values.data());
    const mote_dataset one = table_of(&array, 1, 1), two = table_of(&array, 1, 2);
    const mote_dataset large = table_of(&array, 1, values.size());
    const mote_dataset *earlier[] = {&one, &one}, *later[] = {&two, &large};
    ASSERT_EQ(mote_write_datasets(at("old.vtm").c_str(), earlier, 2, &error), MOTE_OK);
    ASSERT_EQ(mote_write_dataset(at("old.csv").c_str(), &one, &error), MOTE_OK);
    const auto before = files();
    std::vector<mote_status> statuses;
    {
        const SmallDisk disk(8192);
        for (const char *name : {"old.csv", "new.vtt"})
            statuses.push_back(mote_write_dataset(at(name).c_str(), &large, &error));
        for (const char *name : {"old.vtm", "new.vtm"})
            statuses.push_back(mote_write_datasets(at(name).c_str(), later, 2, &error));
    }
    EXPECT_THAT(statuses, testing::Each(MOTE_WRITE_FAILED));
    EXPECT_THAT(error.message, HasSubstr("File too large"));
    EXPECT_EQ(files(), before);
}

TEST_F(output, replacing_keeps_links_and_permissions)
{
    std::ofstream(at("private.csv")) << "old";
    fs::permissions(at("private.csv"), fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("private.csv", at("t.CSV"));
    const mote_array array = column("new", MOTE_INT32, nullptr);
    csv(table_of(&array, 1, 0));
    EXPECT_EQ(read("private.csv"), "new\n");
    EXPECT_EQ(fs::status(at("private.csv")).permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(output, a_series_is_listed_while_it_grows_and_time_must_rise)
{
    const mote_dataset grid = grid_of(nullptr, 0, 2, 2, 1);
    mote_series *series = nullptr;
    ASSERT_EQ(mote_series_open(at("run.pvd").c_str(), &series, &error), MOTE_OK);
    EXPECT_TRUE(files().empty());
    for (size_t step = 0; step < 100; step++)
        ASSERT_EQ(mote_series_write(series, step, 0.25 * step, &grid, &error), MOTE_OK);
    EXPECT_THAT(read("run.pvd"), HasSubstr(R"("20" file="run_files/step_000080.vti")"));
    EXPECT_EQ(mote_series_write(series, 100, 1, &grid, &error), MOTE_BAD_INPUT);
    ASSERT_EQ(mote_series_close(series, &error), MOTE_OK);
    EXPECT_THAT(read("run.pvd"), HasSubstr(R"("24.75" file="run_files/step_000099.vti")"));
    EXPECT_EQ(files().size(), 102U);
}

TEST_F(output, a_series_of_another_format_is_numbered)
{
    const mote_dataset grid = grid_of(nullptr, 0, 2, 2, 1);
    mote_series *series = nullptr;
    ASSERT_EQ(mote_series_open(at("run.1.csv").c_str(), &series, &error), MOTE_OK);
    ASSERT_EQ(mote_series_write(series, 12, 0, &grid, &error), MOTE_OK);
    ASSERT_EQ(mote_series_close(series, &error), MOTE_OK);
    EXPECT_THAT(files(), ElementsAre(testing::Key("run.1_000012.csv")));
}

} // namespace
