/* Problems whose answers are known exactly. */
#include "tests/physics/model_files.h"

#include <gtest/gtest.h>

#include <cmath>

namespace
{

/* ---- Sood, Forster and Parsons, Prog. Nucl. Energy 42 (2003) 55-106 ---- */

const Material pu_a = {{0.32640}, {0.225216}, {0.081600}, {3.24}, {1}};
const Material pu_b = {{0.32640}, {0.225216}, {0.081600}, {2.84}, {1}};
const Material u_b = {{0.32640}, {0.248064}, {0.065280}, {2.797101}, {1}};
const Material water = {{0.32640}, {0.293760}};
const Material u_d2o = {{0.54628}, {0.464338}, {0.054628}, {1.70}, {1}};
const Material pu_a_p1 = {{1.0}, {0.733333, 0.20}, {0.266667}, {2.5}, {1}};
const Material pu_2 = {{0.2208, 0.3360},
                       {0.0792, 0.0432, 0, 0.23616},
                       {0.0936, 0.08544},
                       {3.10, 2.93},
                       {0.575, 0.425}};
const Material urr_a = {
    {0.65696, 2.52025}, {0.62568, 0.029227, 0, 2.44383}, {0.0010484, 0.050632}, {2.5, 2.5}, {1, 0}};

enum Shape { INFINITE, SLAB, CYLINDER, SPHERE };

struct SoodProblem {
    int number;
    Shape shape;
    std::vector<Material> materials;
    Numbers radii;
    double k = 1;
    long particles = 20000;
};

void PrintTo(const SoodProblem &problem, std::ostream *out)
{
    *out << "problem_" << problem.number;
}

Model sood_model(const SoodProblem &problem, long particles)
{
    const double size = problem.radii[0];
    Model model = {problem.materials, "",
                   eigenvalue_run(particles, 15, 60) +
                       box_source({-size / 2, -size / 2, -size / 2, size / 2, size / 2, size / 2})};
    if (problem.shape == INFINITE)
        model.geometry = box_surfaces(1, {-size, size, -size, size, -size, size}, "reflective") +
                         cell(1, 1, box_region(1));
    else if (problem.shape == SLAB)
        model.geometry = surface(1, "x-plane", {-size}, "vacuum") +
                         surface(2, "x-plane", {size}, "vacuum") + cell(1, 1, "1 -2");
    else if (problem.shape == CYLINDER)
        model.geometry = surface(1, "z-cylinder", {0, 0, size}, "vacuum") + cell(1, 1, "-1");
    else if (problem.radii.size() == 1)
        model.geometry = surface(1, "sphere", {0, 0, 0, size}, "vacuum") + cell(1, 1, "-1");
    else
        model.geometry = surface(1, "sphere", {0, 0, 0, size}) + cell(1, 1, "-1") +
                         surface(2, "sphere", {0, 0, 0, problem.radii[1]}, "vacuum") +
                         cell(2, 2, "1 -2");
    return model;
}

const SoodProblem sood_6 = {6, SLAB, {pu_b}, {2.256751}};
const SoodProblem sood_7 = {7, CYLINDER, {pu_b}, {4.279960}};
const SoodProblem sood_8 = {8, SPHERE, {pu_b}, {6.082547}};
const SoodProblem sood_44 = {44, INFINITE, {pu_2}, {50}, 2.683767, 5000};
const SoodProblem sood_53 = {53, INFINITE, {urr_a}, {50}, 1.631452, 2000};

class criticality : public testing::TestWithParam<SoodProblem>
{
};

TEST_P(criticality, k_is_exact_under_both_tracking_methods)
{
    for (mote_tracking tracking : {MOTE_TRACKING_DELTA, MOTE_TRACKING_SURFACE}) {
        const Simulation simulation(sood_model(GetParam(), GetParam().particles), tracking);
        const mote_transport_summary summary = simulation.summary();
        SCOPED_TRACE(summary.tracking);
        RecordProperty(summary.tracking, text("%.5f +- %.5f", summary.k.mean, summary.k.std_dev));
        EXPECT_LT(summary.k.std_dev, 1.2e-3 * GetParam().k);
        /* In an infinite medium of one group, an estimator has no variance, only rounding. */
        EXPECT_NEAR(summary.k.mean, GetParam().k, 4 * summary.k.std_dev + 1e-5);
        EXPECT_EQ(summary.lost_particles, 0);
    }
}

INSTANTIATE_TEST_SUITE_P(sood, criticality,
                         testing::Values(SoodProblem{1, INFINITE, {pu_a}, {50}, 2.612903, 5000},
                                         SoodProblem{2, SLAB, {pu_a}, {1.853722}}, sood_6, sood_7,
                                         sood_8,
                                         SoodProblem{16, SPHERE, {u_b, water}, {6.12745, 9.191176}},
                                         SoodProblem{24, SPHERE, {u_d2o}, {22.017156}},
                                         SoodProblem{32, SLAB, {pu_a_p1}, {0.77032}}, sood_44,
                                         SoodProblem{45, SLAB, {pu_2}, {1.795602}},
                                         SoodProblem{46, SPHERE, {pu_2}, {5.231567}}, sood_53,
                                         SoodProblem{54, SLAB, {urr_a}, {7.566853}, 1, 15000}));

mote_estimate ratio(mote_estimate above, mote_estimate below)
{
    double mean = above.mean / below.mean;
    return {mean, mean * std::hypot(above.std_dev / above.mean, below.std_dev / below.mean)};
}

TEST(sood, fast_to_slow_flux_in_infinite_media)
{
    for (const auto &[problem, exact] : {std::pair{sood_44, 0.675229}, {sood_53, 2.614706}}) {
        Model model = sood_model(problem, 5000);
        model.tallies = tally(1, "energy", "0 1 2e7");
        const auto flux = Simulation(model).tally(1);
        const mote_estimate found = ratio(flux[1], flux[0]);
        EXPECT_LT(found.std_dev, 0.005 * exact);
        EXPECT_NEAR(found.mean, exact, 4 * found.std_dev) << problem.number;
    }
}

std::string radial_mesh(Shape shape, const std::string &radii)
{
    const char *const meshes[] = {
        "", "<mesh id='1' type='rectilinear' y_grid='-1e4 1e4' z_grid='-1e4 1e4' x_grid='",
        "<mesh id='1' type='cylindrical' origin='0 0 0' phi_grid='0 6.283185307179586' "
        "z_grid='-1e4 1e4' r_grid='",
        "<mesh id='1' type='spherical' origin='0 0 0' phi_grid='0 6.283185307179586' "
        "theta_grid='0 3.141592653589793' r_grid='"};
    return meshes[shape] + radii + "'/>";
}

/* `profile` pairs r over the critical radius with the flux there over that at the centre. Thin
 * bins stand for the points; the last is thinnest, because the slope is infinite at the edge. */
void expect_flux_shape(const SoodProblem &problem,
                       const std::vector<std::pair<double, double>> &profile)
{
    const int dimensions = problem.shape;
    const double centre_bin = 0.15;
    Numbers edges = {0, centre_bin};
    for (const auto &[r, flux] : profile)
        edges.insert(edges.end(), {r < 1 ? r - 0.01 : 0.9998, r < 1 ? r + 0.01 : 1});
    Numbers radii = edges;
    for (double &radius : radii)
        radius *= problem.radii[0];
    Model model = sood_model(problem, 50000);
    model.tallies = radial_mesh(problem.shape, text(radii)) + tally(1, "mesh", "1");
    auto density = Simulation(model).tally(1);
    for (size_t bin = 0; bin < density.size(); bin++) {
        double volume = std::pow(edges[bin + 1], dimensions) - std::pow(edges[bin], dimensions);
        density[bin] = {density[bin].mean / volume, density[bin].std_dev / volume};
    }
    /* The centre's bin holds the mean of a parabola through the first point. */
    const double curvature = (1 - profile[0].second) / std::pow(profile[0].first, 2);
    const double bin_mean = 1 - curvature * centre_bin * centre_bin * dimensions / (dimensions + 2);
    for (size_t point = 0; point < profile.size(); point++) {
        const mote_estimate found = ratio(density[2 + 2 * point], density[0]);
        const double exact = profile[point].second / bin_mean;
        EXPECT_LT(found.std_dev, 0.006 * exact);
        EXPECT_NEAR(found.mean, exact, 4 * found.std_dev + 0.001 * exact) << profile[point].first;
    }
}

TEST(sood, flux_shape_in_a_slab)
{
    expect_flux_shape(sood_6,
                      {{0.25, 0.9701734}, {0.5, 0.8810540}, {0.75, 0.7318131}, {1, 0.4902592}});
}

TEST(sood, flux_shape_in_a_cylinder)
{
    expect_flux_shape(sood_7, {{0.5, 0.8093}, {1, 0.2926}});
}

TEST(sood, flux_shape_in_a_sphere)
{
    expect_flux_shape(sood_8,
                      {{0.25, 0.93538006}, {0.5, 0.75575352}, {0.75, 0.49884364}, {1, 0.19222603}});
}

/* ---- Kobayashi, Sugimura and Nagaya, Prog. Nucl. Energy 39 (2001) 119-144 ---- */

struct FluxPoint {
    int problem;
    double scattering_ratio; /* 0 in the benchmark's case i, and 0.5 in case ii */
    double x, y, z, flux;
    long particles = 0; /* in a batch, for a point that needs weight windows */
};

void PrintTo(const FluxPoint &point, std::ostream *out)
{
    *out << text("problem_%d%s_at_%g_%g_%g", point.problem, point.scattering_ratio > 0 ? "ii" : "i",
                 point.x, point.y, point.z);
}

/* Cell 1 is the benchmark's source, a cube of 10 cm. */
Model kobayashi_model(int problem, double scattering_ratio)
{
    const std::vector<std::vector<Numbers>> ducts = {{{-1, 50, -1, 50, -1, 50}},
                                                     {{-1, 10, -1, 101, -1, 10}},
                                                     {{-1, 10, -1, 60, -1, 10},
                                                      {-1, 40, 50, 60, -1, 10},
                                                      {30, 40, 50, 60, -1, 40},
                                                      {30, 40, 50, 101, 30, 40}}};
    const double width = problem == 1 ? 100 : 60;
    std::string geometry = box_surfaces(11, {-1, 10, -1, 10, -1, 10}), duct;
    for (int axis = 0; axis < 3; axis++) {
        const std::string type = text("%c-plane", 'x' + axis);
        geometry += surface(1 + 2 * axis, type.c_str(), {0}, "reflective") +
                    surface(2 + 2 * axis, type.c_str(), {axis == 1 ? 100 : width}, "vacuum");
    }
    int id = 21;
    for (const Numbers &limits : ducts[problem - 1]) {
        geometry += box_surfaces(id, limits);
        duct += (duct.empty() ? "" : " | ") + box_region(id);
        id += 10;
    }
    geometry += cell(1, 1, box_region(1) + " " + box_region(11)) +
                cell(2, 2, box_region(1) + " ~" + box_region(11) + " (" + duct + ")") +
                cell(3, 1, box_region(1) + " ~(" + duct + ")");
    return {{{{0.1}, {0.1 * scattering_ratio}}, {{1e-4}, {1e-4 * scattering_ratio}}}, geometry, ""};
}

Numbers cube_about(const FluxPoint &point)
{
    return {point.x - 1, point.y - 1, point.z - 1, point.x + 1, point.y + 1, point.z + 1};
}

/* The benchmark as it stands: a source of 1000 neutrons, and a tally over the cube's 8 cm3. */
mote_estimate forward_flux(const FluxPoint &point)
{
    const Numbers cube = cube_about(point);
    Model model = kobayashi_model(point.problem, point.scattering_ratio);
    model.settings = fixed_source_run(std::lround(1000 + 10000 / point.flux), 50) +
                     box_source({0, 0, 0, 10, 10, 10}, "", 1000.0 / 8);
    model.tallies = text("<mesh id='1' dimension='1 1 1' lower_left='%s' width='2 2 2'/>",
                         text({cube[0], cube[1], cube[2]}).c_str()) +
                    tally(1, "mesh", "1");
    return Simulation(model).tally(1)[0];
}

/* A share of the turn about z, starting from -x. */
std::string azimuths(double share)
{
    return text("<angle type='mu-phi'><mu type='uniform' parameters='-1 1'/>"
                "<phi type='uniform' parameters='%.17g %.17g'/></angle>",
                M_PI, M_PI + 2 * M_PI * share);
}

/* In one group, source and detector may change places: the same mean flux is the track length in
 * cell 1 of a neutron born in the small cube. That needs 25 times fewer histories. If nothing
 * scatters, only directions that head for cell 1 or its mirror images need to be sampled. */
mote_estimate reciprocal_flux(const FluxPoint &point)
{
    const bool is_aimed = point.scattering_ratio == 0 && point.x > 11;
    const double share = is_aimed ? 0.25 : 1;

    Model model = kobayashi_model(point.problem, point.scattering_ratio);
    model.settings = fixed_source_run(std::lround(share * (2000 + 550 / point.flux)), 50) +
                     box_source(cube_about(point), azimuths(share), share);
    model.tallies = tally(1, "cell", "1");
    return Simulation(model).tally(1)[0];
}

/* The same exchange for the deepest points, with windows generated on 10 cm cubes. */
mote_estimate windowed_flux(const FluxPoint &point)
{
    const bool is_aimed = point.scattering_ratio == 0 && point.x > 11;
    const double share = is_aimed ? 0.25 : 1;
    Model model = kobayashi_model(point.problem, point.scattering_ratio);
    model.settings =
        fixed_source_run(point.particles, 30) +
        box_source(cube_about(point), azimuths(share), share) +
        generated_windows("dimension='10 10 10' lower_left='0 0 0' upper_right='100 100 100'");
    model.tallies = tally(1, "cell", "1");
    return Simulation(model).tally(1)[0];
}

class kobayashi : public testing::TestWithParam<FluxPoint>
{
};

/* The 2% allows for the difference between the mean over a 2 cm cube and the flux at its centre. */
TEST_P(kobayashi, flux_matches_the_benchmark)
{
    const FluxPoint &point = GetParam();
    const mote_estimate found = point.flux > 0.4  ? forward_flux(point)
                                : point.particles ? windowed_flux(point)
                                                  : reciprocal_flux(point);
    RecordProperty("ratio",
                   text("%.3f +- %.3f", found.mean / point.flux, found.std_dev / point.flux));
    EXPECT_LT(found.std_dev, 0.03 * found.mean);
    EXPECT_NEAR(found.mean, point.flux, 3 * found.std_dev + 0.02 * point.flux);
}

/* Every point whose flux is above 1e-3. */
const FluxPoint kobayashi_points[] = {
    {1, 0, 5, 5, 5, 5.95659},       {1, 0.5, 5, 5, 5, 8.29260},
    {1, 0, 5, 25, 5, 5.00871e-1},   {1, 0.5, 5, 25, 5, 7.13986e-1},
    {1, 0, 5, 55, 5, 5.95286e-2},   {1, 0.5, 5, 55, 5, 1.37220e-1},
    {1, 0, 55, 55, 55, 1.33378e-2}, {1, 0.5, 55, 55, 55, 3.02145e-2},
    {2, 0, 5, 55, 5, 9.91726e-2},   {2, 0.5, 5, 55, 5, 1.88959e-1},
    {2, 0, 5, 85, 5, 4.03188e-2},   {2, 0.5, 5, 85, 5, 7.12403e-2},
    {2, 0, 5, 95, 5, 3.20574e-2},   {2, 0.5, 5, 95, 5, 5.44807e-2},
    {3, 0, 5, 65, 5, 4.22623e-2},   {3, 0.5, 5, 65, 5, 1.04982e-1},
    {3, 0, 35, 55, 5, 1.42960e-3},  {3, 0.5, 35, 55, 5, 9.90646e-3},
    {1, 0.5, 5, 95, 5, 1.85082e-3}, {3, 0.5, 5, 95, 5, 3.39632e-3}};

INSTANTIATE_TEST_SUITE_P(points, kobayashi, testing::ValuesIn(kobayashi_points));

/* The rest take three minutes, so they run only with --gtest_also_run_disabled_tests. */
const FluxPoint deep_points[] = {
    {1, 0, 5, 95, 5, 3.46846e-4, 700000},   {3, 0, 5, 95, 5, 9.48324e-4, 200000},
    {1, 0, 95, 95, 95, 3.01032e-6, 700000}, {1, 0.5, 95, 95, 95, 1.12892e-5, 400000},
    {2, 0, 55, 95, 5, 4.14132e-6, 350000},  {2, 0.5, 55, 95, 5, 6.02771e-5, 100000},
    {3, 0, 35, 95, 35, 3.37981e-5, 100000}, {3, 0.5, 35, 95, 35, 2.62086e-4, 40000},
    {3, 0, 55, 95, 35, 3.36460e-6, 160000}, {3, 0.5, 55, 95, 35, 4.44962e-5, 50000}};

INSTANTIATE_TEST_SUITE_P(DISABLED_deep_points, kobayashi, testing::ValuesIn(deep_points));

/* ---- An absorber 10 micrometres thick, 20 m from the origin: eight ulp in single precision ----
 */

/* Cell 2 is the absorber, one mean free path thick, and is crossed at the cosine `mu`. */
void expect_thin_absorber(const std::string &geometry, const std::string &source, double mu)
{
    const double total = 1000, transmission = std::exp(-1 / mu);
    const double track_length = (1 - transmission) / total;
    Model model = {{{{total}, {0}}}, geometry, fixed_source_run(35000, 20) + source};
    EXPECT_NEAR(Simulation(model).summary().leakage.mean, transmission, 0.01 * transmission);
    model.tallies = tally(1, "cell", "2");
    const Simulation simulation(model);
    EXPECT_NEAR(simulation.tally(1)[0].mean, track_length, 0.01 * track_length);
    EXPECT_NEAR(simulation.summary().leakage.mean, transmission, 0.01 * transmission);
    EXPECT_EQ(simulation.summary().lost_particles, 0);
}

TEST(thin_absorber, slab)
{
    const std::string geometry = surface(1, "x-plane", {-1}, "vacuum") +
                                 surface(2, "x-plane", {2000}) + surface(3, "x-plane", {2000.001}) +
                                 surface(4, "x-plane", {2010}, "vacuum") + cell(1, 0, "1 -2") +
                                 cell(2, 1, "2 -3") + cell(3, 0, "3 -4");
    for (double mu : {1.0, 0.6}) {
        const std::string beam = text("<angle type='monodirectional' reference_uvw='%g %g 0'/>", mu,
                                      std::sqrt(1 - mu * mu));
        expect_thin_absorber(geometry, box_source({0, 0, 0, 1, 1, 1}, beam), mu);
    }
}

std::string shell(double x, double y, double radius)
{
    return surface(1, "sphere", {x, y, 0, radius}) +
           surface(2, "sphere", {x, y, 0, radius + 0.001}) +
           surface(3, "sphere", {0, 0, 0, 2100}, "vacuum") + cell(1, 0, "-1") + cell(2, 1, "1 -2") +
           cell(3, 0, "2 -3");
}

TEST(thin_absorber, shell_about_the_origin)
{
    expect_thin_absorber(shell(0, 0, 2000), point_source({0, 0, 0}), 1);
}

/* Neither pair is exactly parallel or concentric by its coefficients. */
TEST(thin_absorber, between_scaled_planes_and_between_quadrics)
{
    const std::string cells = surface(3, "sphere", {0, 0, 0, 2100}, "vacuum") +
                              cell(1, 0, "-1 -3") + cell(2, 1, "1 -2 -3") + cell(3, 0, "2 -3");
    const std::string beam =
        point_source({0, 0, 0}, "<angle type='monodirectional' reference_uvw='0.6 0.8 0'/>");
    expect_thin_absorber(surface(1, "plane", {0.6, 0.8, 0, 2000}) +
                             surface(2, "plane", {1.8, 2.4, 0, 6000.003}) + cells,
                         beam, 1);
    const auto tube = [](int id, double radius) {
        return surface(id, "quadric", {1, 1, 0, 0, 0, 0, 0, 0, 0, -radius * radius});
    };
    expect_thin_absorber(tube(1, 2000) + tube(2, 2000.001) + cells, beam, 1);
}

TEST(thin_absorber, on_a_vast_torus_is_refused)
{
    const std::string geometry = surface(1, "z-torus", {0, 0, 0, 2000, 5, 5}) +
                                 surface(2, "z-torus", {0, 0, 0, 2000, 5.001, 5.001}) +
                                 surface(3, "sphere", {0, 0, 0, 2100}, "vacuum") +
                                 cell(1, 0, "-1") + cell(2, 1, "1 -2") + cell(3, 0, "2 -3");
    const Simulation simulation(
        {{{{1000}, {0}}}, geometry, fixed_source_run(10, 2) + point_source({2000, 0, 0})});
    EXPECT_NE(simulation.failure.find("cell 2 is only 0.001 cm thick"), std::string::npos)
        << simulation.failure;
}

TEST(thin_absorber, small_shell_far_away)
{
    expect_thin_absorber(shell(1600.3, 1200.7, 1), point_source({1600.3, 1200.7, 0}), 1);
}

} // namespace
