/* A temporary folder with a small two-group library, in which tests write models. */
#ifndef MOTE_TESTS_MODEL_WORKBENCH_H
#define MOTE_TESTS_MODEL_WORKBENCH_H

#include "mote/transport.h"

#include <gmock/gmock.h>
#include <hdf5.h>

extern "C" {
#include "core/io/hdf5_file.h"
}

#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

using Numbers = std::vector<double>;
using Datasets = std::map<std::string, Numbers>;

/* Group 1 is from 1 eV to 20 MeV, and group 2 below it. Scatter matrices are stored in full. */
struct Entry {
    std::string name;
    Datasets data;
    double weight_ratio = 0;
    const char *format = "legendre";
    int order = 0;
    std::map<int, Datasets> other_temperatures = {};
};

inline const Entry FUEL = {"fuel",
                           {{"total", {0.5, 1}},
                            {"absorption", {0.1, 0.6}},
                            {"scatter_matrix", {0.3, 0.1, 0, 0.4}},
                            {"fission", {0.02, 0.4}},
                            {"nu-fission", {0.05, 1}},
                            {"kappa-fission", {4e6, 8e7}},
                            {"chi", {3, 1}}},
                           200};
inline const Entry WATER = {
    "water",
    {{"total", {1, 2}}, {"absorption", {0, 0.1}}, {"scatter_matrix", {0.5, 0.5, 0, 1.9}}},
    10};

/* Each part starts on its own line: materials on 2, geometry on 3, settings on 4, tallies on 5. */
struct Parts {
    std::string materials =
        R"(<material id="1"><density units="macro"/><macroscopic name="fuel"/></material>)"
        R"(<material id="2"><density units="macro"/><macroscopic name="water"/></material>)";
    std::string geometry = R"(<surface id="1" type="sphere" coeffs="0 0 0 9" boundary="vacuum"/>)"
                           R"(<cell id="1" name="ball" material="1" region="-1"/>)";
    std::string run = "<energy_mode>multi-group</energy_mode><particles>200</particles>"
                      "<batches>12</batches><inactive>2</inactive>";
    std::string settings, tallies;
};

class Workbench : public testing::Test
{
  protected:
    void SetUp() override
    {
        folder = testing::TempDir() + "mote-model-XXXXXX";
        ASSERT_TRUE(mkdtemp(folder.data()));
        folder += '/';
        write_library({FUEL, WATER});
    }

    void TearDown() override
    {
        std::filesystem::remove_all(folder);
    }

    std::string write(const std::string &name, const std::string &text) const
    {
        std::ofstream(folder + name, std::ios::binary) << text;
        return folder + name;
    }

    std::string write_model() const
    {
        return write("model.xml", "<model>\n<materials><cross_sections>mgxs.h5</cross_sections>" +
                                      parts.materials + "</materials>\n<geometry>" +
                                      parts.geometry + "</geometry>\n<settings>" + parts.run +
                                      parts.settings + "</settings>\n<tallies>" + parts.tallies +
                                      "</tallies></model>");
    }

    void write_library(const std::vector<Entry> &entries, int delayed_groups = 0) const
    {
        std::string path = folder + "mgxs.h5";
        hdf5_file file;
        hdf5_create(&file, path.c_str());
        hdf5_put_text(&file, "@filetype", "mgxs");
        put(&file, "@version", {1, 0});
        hdf5_put_int(&file, "@energy_groups", 2);
        hdf5_put_int(&file, "@delayed_groups", delayed_groups);
        put(&file, "@group structure", {0, 1, 2e7});
        for (const Entry &entry : entries)
            put_entry(&file, entry);
        ASSERT_EQ(hdf5_save(&file, nullptr), MOTE_OK);
    }

    std::string folder;
    Parts parts;
    mote_error error = {};

  private:
    static void put(hdf5_file *file, const std::string &name, const Numbers &values)
    {
        hdf5_put_doubles(file, name.c_str(), values.size(), values.data());
    }

    static void put_entry(hdf5_file *file, const Entry &entry)
    {
        const char *name = entry.name.c_str();
        hdf5_add_group(file, "%s", name);
        hdf5_put_int(file, "@fissionable", (int)entry.data.count("fission"));
        hdf5_put_text(file, "@scatter_format", entry.format);
        hdf5_put_int(file, "@order", entry.order);
        if (entry.weight_ratio > 0)
            hdf5_put_double(file, "@atomic_weight_ratio", entry.weight_ratio);
        auto temperatures = entry.other_temperatures;
        temperatures[294] = entry.data;
        hdf5_add_group(file, "%s/kTs", name);
        for (const auto &[kelvin, data] : temperatures)
            put(file, std::to_string(kelvin) + "K", {kelvin * 8.617333262e-5});
        for (const auto &[kelvin, data] : temperatures) {
            hdf5_add_group(file, "%s/%dK/scatter_data", name, kelvin);
            put(file, "g_min", {1, 1});
            put(file, "g_max", {2, 2});
            for (const auto &[key, values] : data)
                put(file,
                    key.find("_matrix") == std::string::npos
                        ? "/" + entry.name + "/" + std::to_string(kelvin) + "K/" + key
                        : key,
                    values);
        }
    }
};

#endif
