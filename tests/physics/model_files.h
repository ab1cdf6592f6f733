/* Writes small OpenMC models and runs them through the public API. */
#ifndef MOTE_TESTS_PHYSICS_MODEL_FILES_H
#define MOTE_TESTS_PHYSICS_MODEL_FILES_H

#include "mote/transport.h"

#include <climits>
#include <memory>
#include <string>
#include <vector>

using Numbers = std::vector<double>;

/* As printf. */
std::string text(const char *format, ...) __attribute__((format(printf, 1, 2)));
std::string text(const Numbers &numbers);

/* In 1/cm, fastest group first. A material's id is its place in the model, from 1. */
struct Material {
    Numbers total;
    Numbers scatter; /* [from][to][Legendre order] */
    Numbers fission = {}, nu = {}, chi = {};
};

std::string surface(int id, const char *type, const Numbers &coefficients,
                    const char *boundary = "transmission");

/* Six planes with ids from `first`: low x, high x, low y and so on. */
std::string box_surfaces(int first, const Numbers &limits, const char *boundary = "transmission");
std::string box_region(int first);

/* Material 0 is void. */
std::string cell(int id, int material, const std::string &region, int universe = 0);
std::string filled_cell(int id, int fill, const std::string &region, int universe = 0,
                        const std::string &attributes = "");

std::string point_source(const Numbers &position, const std::string &more = "");
std::string box_source(const Numbers &corners, const std::string &more = "", double strength = 1);
std::string fixed_source_run(long particles, int batches);
std::string eigenvalue_run(long particles, int inactive, int active);

/* Windows on a regular mesh with these attributes. */
std::string generated_windows(const char *mesh);

/* A tally with a filter of its own, of the same id. */
std::string tally(int id, const char *filter, const std::string &bins, const char *scores = "flux");

struct Model {
    std::vector<Material> materials;
    std::string geometry, settings;
    std::string tallies = "";
};

/* A temporary folder that holds the model and its library. */
class ModelFiles
{
  public:
    explicit ModelFiles(const Model &model);
    ModelFiles(const ModelFiles &) = delete;
    ~ModelFiles();

    std::string folder;
};

/* Runs to the end or the first failure, on one thread. */
class Simulation
{
  public:
    explicit Simulation(const Model &model, mote_tracking tracking = MOTE_TRACKING_AUTO,
                        const char *device = "cpu", int most_steps = INT_MAX);

    mote_transport_summary summary() const;

    /* From the statepoint, in its order and units. */
    std::vector<mote_estimate> tally(int id) const;

    ModelFiles files;
    std::unique_ptr<mote_transport, void (*)(mote_transport *)> run;
    std::string failure; /* empty after a whole run */
};

#endif
