/* A test that works in a folder of its own, and the frames that it puts there. */
#ifndef MOTE_TESTS_RECORDING_FOLDER_H
#define MOTE_TESTS_RECORDING_FOLDER_H

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

using Strings = std::vector<std::string>;
using testing::HasSubstr;

class in_folder : public testing::Test
{
  protected:
    const std::filesystem::path home = std::filesystem::current_path();

    void SetUp() override
    {
        ASSERT_NE(mkdtemp(folder.data()), nullptr);
        std::filesystem::current_path(folder);
    }

  private:
    std::string folder = testing::TempDir() + "mote-XXXXXX";

    void TearDown() override
    {
        std::filesystem::current_path(home);
        std::filesystem::remove_all(folder);
    }
};

inline void write_file(const std::filesystem::path &path, const std::string &bytes)
{
    if (path.has_parent_path())
        std::filesystem::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
}

inline std::string read_file(const std::string &path)
{
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

constexpr int SIDE = 128;

/* SIDE x SIDE grey levels: the particles of `seed`, moved to the right and down. */
inline std::string particles(double right, double down, unsigned seed = 1, int count = 1600)
{
    std::mt19937 random(seed);
    auto position = [&] { return double(random() % 160000) / 1000 - 16; };
    std::vector<double> light(size_t{SIDE} * SIDE);
    for (int i = 0; i < count; i++) {
        double x = position() + right, y = position() + down;
        for (int row = std::max(0, int(y) - 3); row < std::min(SIDE, int(y) + 5); row++)
            for (int column = std::max(0, int(x) - 3); column < std::min(SIDE, int(x) + 5);
                 column++)
                light[row * SIDE + column] +=
                    60 * std::exp(-std::pow(column - x, 2) - std::pow(row - y, 2));
    }
    std::string levels;
    for (double level : light)
        levels += char(std::lround(std::min(level, 255.0)));
    return levels;
}

inline std::string pgm(const std::string &levels)
{
    return "P5 " + std::to_string(SIDE) + " " + std::to_string(levels.size() / SIDE) + " 255\n" +
           levels;
}

/* A mask that has `inside` in its left `columns`, and `outside` in the rest. */
inline std::string left_part(int columns, char inside = '\xff', char outside = 0)
{
    std::string levels;
    for (int row = 0; row < SIDE; row++)
        levels += std::string(columns, inside) + std::string(SIDE - columns, outside);
    return pgm(levels);
}

using Columns = std::map<std::string, std::vector<double>>;

inline Columns read_csv(const std::string &path)
{
    std::ifstream file(path);
    std::string line, field;
    Strings names;
    Columns columns;
    for (bool is_heading = true; std::getline(file, line); is_heading = false) {
        std::istringstream fields(line);
        for (size_t i = 0; std::getline(fields, field, ','); i++)
            if (is_heading)
                names.push_back(field);
            else
                columns[names.at(i)].push_back(std::stod(field));
    }
    return columns;
}

inline double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values.at(values.size() / 2);
}

#endif
