#include "tests/physics/model_files.h"

#include <hdf5.h>

#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

std::string text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *formatted = nullptr;
    int length = vasprintf(&formatted, format, arguments);
    va_end(arguments);
    if (length < 0)
        throw std::bad_alloc();
    std::string result = formatted;
    free(formatted);
    return result;
}

std::string text(const Numbers &numbers)
{
    std::string result;
    for (double number : numbers)
        result += text("%.17g ", number);
    return result;
}

std::string surface(int id, const char *type, const Numbers &coefficients, const char *boundary)
{
    return text("<surface id='%d' type='%s' coeffs='%s' boundary='%s'/>\n", id, type,
                text(coefficients).c_str(), boundary);
}

std::string box_surfaces(int first, const Numbers &limits, const char *boundary)
{
    std::string result;
    for (int side = 0; side < 6; side++)
        result += surface(first + side, text("%c-plane", 'x' + side / 2).c_str(), {limits[side]},
                          boundary);
    return result;
}

std::string box_region(int first)
{
    return text("(%d -%d %d -%d %d -%d)", first, first + 1, first + 2, first + 3, first + 4,
                first + 5);
}

std::string cell(int id, int material, const std::string &region, int universe)
{
    return text("<cell id='%d' material='%s' region='%s' universe='%d'/>\n", id,
                material ? std::to_string(material).c_str() : "void", region.c_str(), universe);
}

std::string filled_cell(int id, int fill, const std::string &region, int universe,
                        const std::string &attributes)
{
    return text("<cell id='%d' fill='%d' region='%s' universe='%d' %s/>\n", id, fill,
                region.c_str(), universe, attributes.c_str());
}

std::string point_source(const Numbers &position, const std::string &more)
{
    return text("<source><space type='point' parameters='%s'/>%s</source>\n",
                text(position).c_str(), more.c_str());
}

std::string box_source(const Numbers &corners, const std::string &more, double strength)
{
    return text("<source strength='%.17g'><space type='box' parameters='%s'/>%s</source>\n",
                strength, text(corners).c_str(), more.c_str());
}

std::string generated_windows(const char *mesh)
{
    return text("<mesh id='99' "
                "%s/><weight_window_generators><weight_windows_generator><mesh>99</mesh></"
                "weight_windows_generator></weight_window_generators>",
                mesh);
}

std::string fixed_source_run(long particles, int batches)
{
    return text("<run_mode>fixed source</run_mode><particles>%ld</particles><batches>%d</batches>",
                particles, batches);
}

std::string eigenvalue_run(long particles, int inactive, int active)
{
    return text("<run_mode>eigenvalue</run_mode><particles>%ld</particles>"
                "<inactive>%d</inactive><batches>%d</batches>",
                particles, inactive, inactive + active);
}

std::string tally(int id, const char *filter, const std::string &bins, const char *scores)
{
    return text("<filter id='%d' type='%s' bins='%s'/>"
                "<tally id='%d'><filters>%d</filters><scores>%s</scores></tally>\n",
                id, filter, bins.c_str(), id, id, scores);
}

namespace
{

void write_attribute(hid_t owner, const char *name, hid_t type, const void *values,
                     hsize_t count = 0)
{
    hid_t space = count ? H5Screate_simple(1, &count, nullptr) : H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, type, values);
    H5Aclose(attribute);
    H5Sclose(space);
}

void write_attribute(hid_t owner, const char *name, int value)
{
    write_attribute(owner, name, H5T_NATIVE_INT, &value);
}

void write_attribute(hid_t owner, const char *name, const char *value)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, strlen(value) + 1);
    write_attribute(owner, name, type, value);
    H5Tclose(type);
}

void write_numbers(hid_t group, const char *path, const Numbers &values)
{
    hsize_t count = values.size();
    hid_t space = H5Screate_simple(1, &count, nullptr), links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    hid_t data = H5Dcreate2(group, path, H5T_NATIVE_DOUBLE, space, links, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    H5Dclose(data);
    H5Pclose(links);
    H5Sclose(space);
}

void write_material(hid_t group, const Material &material)
{
    size_t groups = material.total.size(), moments = material.scatter.size() / (groups * groups);
    Numbers absorption = material.total, nu_fission = material.fission;
    for (size_t transfer = 0; transfer < groups * groups; transfer++)
        absorption[transfer / groups] -= material.scatter[transfer * moments];
    for (size_t i = 0; i < nu_fission.size(); i++)
        nu_fission[i] *= material.nu[i];
    write_attribute(group, "fissionable", !material.fission.empty());
    write_attribute(group, "order", static_cast<int>(moments) - 1);
    write_attribute(group, "representation", "isotropic");
    write_attribute(group, "scatter_format", "legendre");
    write_attribute(group, "scatter_shape", "[G][G'][Order]");
    write_numbers(group, "kTs/294K", {0.0253});
    write_numbers(group, "294K/total", material.total);
    write_numbers(group, "294K/absorption", absorption);
    write_numbers(group, "294K/scatter_data/scatter_matrix", material.scatter);
    write_numbers(group, "294K/scatter_data/g_min", Numbers(groups, 1));
    write_numbers(group, "294K/scatter_data/g_max", Numbers(groups, groups));
    if (material.fission.empty())
        return;
    write_numbers(group, "294K/fission", material.fission);
    write_numbers(group, "294K/nu-fission", nu_fission);
    write_numbers(group, "294K/chi", material.chi);
}

/* One group, or two that meet at 1 eV. */
void write_library(const std::string &path, const std::vector<Material> &materials)
{
    const int groups = static_cast<int>(materials[0].total.size()), version[] = {1, 0};
    const Numbers edges = groups == 1 ? Numbers{0, 2e7} : Numbers{0, 1, 2e7};
    hid_t file = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    write_attribute(file, "filetype", "mgxs");
    write_attribute(file, "version", H5T_NATIVE_INT, version, 2);
    write_attribute(file, "energy_groups", groups);
    write_attribute(file, "delayed_groups", 0);
    write_attribute(file, "group structure", H5T_NATIVE_DOUBLE, edges.data(), edges.size());
    for (size_t i = 0; i < materials.size(); i++) {
        hid_t group =
            H5Gcreate2(file, text("m%zu", i + 1).c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        write_material(group, materials[i]);
        H5Gclose(group);
    }
    H5Fclose(file);
}

Numbers read_numbers(hid_t file, const std::string &path)
{
    hid_t data = H5Dopen2(file, path.c_str(), H5P_DEFAULT), space = H5Dget_space(data);
    Numbers values(H5Sget_simple_extent_npoints(space));
    H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    H5Sclose(space);
    H5Dclose(data);
    return values;
}

} // namespace

ModelFiles::ModelFiles(const Model &model)
    : folder(std::filesystem::temp_directory_path() / "mote-physics-XXXXXX")
{
    if (!mkdtemp(folder.data()))
        throw std::runtime_error("cannot make " + folder);
    write_library(folder + "/mgxs.h5", model.materials);
    std::ofstream file(folder + "/model.xml");
    file << "<model>\n<materials><cross_sections>mgxs.h5</cross_sections>\n";
    for (size_t id = 1; id <= model.materials.size(); id++)
        file << text("<material id='%zu'><density value='1' units='macro'/>"
                     "<macroscopic name='m%zu'/></material>\n",
                     id, id);
    file << "</materials>\n<geometry>\n" << model.geometry << "</geometry>\n";
    file << "<settings><energy_mode>multi-group</energy_mode>\n" << model.settings;
    file << "</settings>\n<tallies>\n" << model.tallies << "</tallies>\n</model>\n";
}

ModelFiles::~ModelFiles()
{
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
}

Simulation::Simulation(const Model &model, mote_tracking tracking, const char *device,
                       int most_steps)
    : files(model), run(nullptr, mote_transport_close)
{
    mote_transport_settings settings = mote_transport_default_settings();
    settings.tracking = tracking;
    mote_device_settings where = {};
    (void)snprintf(where.device, sizeof where.device, "%s", device);
    where.threads = 1;
    mote_error error;
    mote_transport *opened = nullptr;
    mote_status status =
        mote_transport_open(files.folder.c_str(), &settings, &where, &opened, &error);
    run.reset(opened);
    for (int step = 0; status == MOTE_OK && !mote_transport_get_progress(opened).is_finished;
         step++) {
        if (step == most_steps)
            throw std::runtime_error(text("the run has not ended after %d steps", step));
        status = mote_transport_advance(opened, &error);
    }
    if (status != MOTE_OK)
        failure = error.message;
}

mote_transport_summary Simulation::summary() const
{
    if (!failure.empty())
        throw std::runtime_error(failure);
    return mote_transport_summarize(run.get());
}

std::vector<mote_estimate> Simulation::tally(int id) const
{
    const std::string path = files.folder + "/statepoint.h5";
    mote_error error;
    if (!failure.empty() || mote_transport_write(run.get(), path.c_str(), &error) != MOTE_OK)
        throw std::runtime_error(failure.empty() ? error.message : failure);
    hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    const double batches = read_numbers(file, text("tallies/tally %d/n_realizations", id))[0];
    const Numbers sums = read_numbers(file, text("tallies/tally %d/results", id));
    H5Fclose(file);
    std::vector<mote_estimate> estimates;
    for (size_t i = 0; i < sums.size(); i += 2) {
        double mean = sums[i] / batches, variance = sums[i + 1] / batches - mean * mean;
        estimates.push_back({mean, std::sqrt(std::fmax(variance, 0) / (batches - 1))});
    }
    return estimates;
}
