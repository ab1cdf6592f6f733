/* What a whole run must give: sums that agree, and an end with a cause where there is no answer. */
#include "tests/physics/model_files.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

namespace
{

using testing::ContainsRegex;

const Material scatterer = {{0.5}, {0.4}};

std::string ball(int material, const char *boundary)
{
    return surface(1, "sphere", {0, 0, 0, 10}, boundary) + cell(1, material, "-1");
}

/* ---- Scales ---- */

/* In one material between mirrors the flux is flat, so a cell's share of it is its share of the
 * area. Neither a great height nor a distant position may move the mirrors. */
TEST(scales, flux_between_mirrors_follows_the_area)
{
    const Material thin = {{0.5}, {0.45}};
    for (const auto &[height, x] :
         {std::pair(8e3, 0.0), std::pair(1e6, 0.0), std::pair(1.0, 3e3)}) {
        const Numbers limits = {x - 0.63, x + 0.63, -0.63, 0.63, -height, height};
        const Simulation simulation(
            {{thin},
             box_surfaces(1, limits, "reflective") + surface(7, "z-cylinder", {x, 0, 0.54}) +
                 cell(1, 1, box_region(1) + " -7") + cell(2, 1, box_region(1) + " 7"),
             fixed_source_run(4000, 5) +
                 box_source({x - 0.63, -0.63, -height, x + 0.63, 0.63, height}),
             tally(1, "cell", "1 2")});
        const auto flux = simulation.tally(1);
        EXPECT_NEAR(flux[0].mean / (flux[0].mean + flux[1].mean),
                    M_PI * 0.54 * 0.54 / (1.26 * 1.26), 0.0015);
    }
}

/* Delta tracking would cross the void in a million steps. */
TEST(scales, body_in_a_vast_void_takes_few_steps)
{
    const Simulation simulation({{scatterer},
                                 ball(1, "transmission") +
                                     surface(2, "sphere", {0, 0, 0, 1e6}, "vacuum") +
                                     cell(2, 0, "1 -2"),
                                 fixed_source_run(2000, 2) + point_source({0, 0, 0})},
                                MOTE_TRACKING_AUTO, "cpu", 1000);
    EXPECT_EQ(simulation.failure, "");
    EXPECT_EQ(simulation.summary().lost_particles, 0);
}

/* A beam along x through a void leaves its own width in every bin. */
TEST(scales, remote_mesh_edges_leave_the_near_bins_exact)
{
    const std::string meshes =
        "<mesh id='1' dimension='2 1 1' lower_left='-1 -1e50 -1e50' upper_right='1 1e50 1e50'/>"
        "<mesh id='2' type='rectilinear' x_grid='-1e10 -1 0 0.1 1e50' y_grid='-1e50 1e50' "
        "z_grid='-1e50 1e50'/>"
        "<mesh id='3' dimension='2 1' lower_left='-1e10 -1e10' upper_right='1e10 1e10'/>";
    const std::string beam = "<angle type='monodirectional' reference_uvw='1 0 0'/>";
    const Simulation simulation(
        {{scatterer},
         surface(1, "x-plane", {-4}, "vacuum") + surface(2, "x-plane", {5}, "vacuum") +
             cell(1, 0, "1 -2"),
         fixed_source_run(100, 2) + box_source({-3, 0, -1e50, -3, 1, 1e50}, beam),
         meshes + tally(1, "mesh", "1") + tally(2, "mesh", "2") + tally(3, "mesh", "3")});
    ASSERT_EQ(simulation.failure, "");
    const Numbers widths[] = {{1, 1}, {2, 1, 0.1, 4.9}, {3, 5}};
    for (int id = 1; id <= 3; id++)
        for (size_t bin = 0; bin < widths[id - 1].size(); bin++)
            EXPECT_NEAR(simulation.tally(id)[bin].mean, widths[id - 1][bin], 2e-5);
}

/* Two and a half mean free paths of pure absorber let E2(2.5) / 2 through on each side. */
TEST(scales, slab_with_a_void_runs_to_its_end)
{
    const std::string planes = surface(1, "x-plane", {-30}, "vacuum") +
                               surface(2, "x-plane", {-5}) + surface(3, "x-plane", {5}) +
                               surface(4, "x-plane", {30}, "vacuum");
    const Simulation simulation(
        {{{{0.1}, {0}}},
         planes + cell(1, 1, "1 -2") + cell(2, 0, "2 -3") + cell(3, 1, "3 -4"),
         fixed_source_run(100000, 10) + point_source({0, 0, 0})},
        MOTE_TRACKING_AUTO, "cpu", 1000);
    ASSERT_EQ(simulation.failure, "");
    EXPECT_EQ(simulation.summary().lost_particles, 0);
    EXPECT_NEAR(simulation.summary().leakage.mean, 0.0197977, 4 * std::sqrt(0.02 / 1e6));
}

/* Tracks of 1e9 cm overflow the first two scales of the sums. */
TEST(scales, overflowing_batch_is_repeated)
{
    const Simulation simulation({{{{1e-9}, {0}}},
                                 cell(1, 1, ""),
                                 fixed_source_run(10000, 4) + point_source({0, 0, 0}),
                                 tally(1, "cell", "1")});
    EXPECT_NEAR(simulation.tally(1)[0].mean, 1e9, 4 * 1e9 / std::sqrt(40000));
}

/* A generation larger than a wave. In an infinite medium k is nu-fission over absorption. */
TEST(scales, large_generation_runs_in_several_waves)
{
    const Material fuel = {{1}, {0}, {0.5}, {2.5}, {1}};
    const Simulation simulation({{fuel},
                                 cell(1, 1, ""),
                                 eigenvalue_run(1'100'000, 0, 2) + point_source({0, 0, 0}),
                                 tally(1, "cell", "1")});
    EXPECT_NEAR(simulation.summary().k.mean, 1.25, 1e-6);
    EXPECT_NEAR(simulation.tally(1)[0].mean, 1, 4 / std::sqrt(2.2e6));
}

/* ---- Weight windows ---- */

Model slab(int thickness, long particles, int batches)
{
    const std::string cosine = "<angle type='mu-phi' reference_uvw='1 0 0' reference_vwu='0 1 "
                               "0'><mu type='powerlaw' parameters='0 1 1'/></angle>";
    const std::string mesh =
        text("dimension='%d' lower_left='0' upper_right='%d'", thickness, thickness);
    return {{{{1}, {0.8}}},
            surface(1, "x-plane", {0}, "vacuum") +
                surface(2, "x-plane", {1.0 * thickness}, "vacuum") + cell(1, 1, "1 -2"),
            fixed_source_run(particles, batches) + point_source({0, 0, 0}, cosine) +
                generated_windows(mesh.c_str()),
            tally(1, "surface", "2", "current")};
}

/* The transmissions are from discrete ordinates in closed form: see tests/bench/shielding.py. */
TEST(windows, generated_ones_are_unbiased_over_fifteen_decades)
{
    for (const auto &[thickness, exact] : {std::pair(26, 7.5718e-9), std::pair(49, 6.0681e-16)}) {
        const mote_estimate found = Simulation(slab(thickness, 5000, 30)).tally(1)[0];
        EXPECT_LT(found.std_dev, 0.06 * exact);
        EXPECT_NEAR(found.mean, exact, 4 * found.std_dev);
    }
}

TEST(windows, give_the_same_bits_on_every_device)
{
    const double first = Simulation(slab(8, 300, 2)).tally(1)[0].mean;
    EXPECT_GT(first, 0);
    for (const char *device : {"cpu:baseline", "opencl"})
        EXPECT_EQ(Simulation(slab(8, 300, 2), MOTE_TRACKING_AUTO, device).tally(1)[0].mean, first);
}

/* Between mirrors a neutron and its descendants fly 1 / (absorption - nu-fission), 12.5 cm here.
 * These windows fight each other, and ask for more copies than a wave holds. */
TEST(windows, perverse_ones_change_no_mean_in_a_multiplying_medium)
{
    const Material fuel = {{1}, {0.8}, {0.06}, {2}, {1}};
    const std::string windows =
        "<mesh id='9' dimension='2' lower_left='0' upper_right='6'/><weight_windows id='1' "
        "mesh='9' particle_type='neutron' lower_ww_bounds='0.01 0.2' upper_ww_bounds='0.05 1'/>";
    for (const char *biasing : {"", "<survival_biasing>true</survival_biasing>"}) {
        const Simulation simulation(
            {{fuel},
             box_surfaces(1, {0, 6, 0, 6, 0, 6}, "reflective") + cell(1, 1, box_region(1)),
             fixed_source_run(1000, 30) + point_source({1, 1, 1}) + windows + biasing,
             tally(1, "cell", "1")});
        const mote_estimate found = simulation.tally(1)[0];
        EXPECT_LT(found.std_dev, 0.1);
        EXPECT_NEAR(found.mean, 12.5, 4 * found.std_dev);
    }
}

/* ---- Meshes ---- */

const mote_dataset *first_result(const Simulation &simulation)
{
    const mote_dataset *const *datasets = nullptr;
    int count = 0;
    mote_error error;
    if (mote_transport_results(simulation.run.get(), &datasets, &count, &error) != MOTE_OK)
        throw std::runtime_error(error.message);
    return datasets[0];
}

Numbers first_array(const mote_dataset *grid)
{
    const size_t count = mote_dataset_count(grid, MOTE_ON_CELLS);
    if (grid->arrays[0].type == MOTE_FLOAT32) {
        const auto *values = static_cast<const float *>(grid->arrays[0].values);
        return {values, values + count};
    }
    const auto *values = static_cast<const double *>(grid->arrays[0].values);
    return {values, values + count};
}

/* Both tallies score the same tracks, so they differ by rounding alone. */
TEST(mesh, values_times_volumes_sum_to_the_cell_tally)
{
    Numbers totals;
    for (double strength : {1.0, 1e14}) {
        const Simulation simulation(
            {{scatterer},
             box_surfaces(1, {-3, 7, 0, 12, 5, 8}, "vacuum") + cell(1, 1, box_region(1)),
             fixed_source_run(10000, 5) + box_source({5.5, 3.5, 5.1, 6.5, 5.5, 6.4}, "", strength),
             "<mesh id='1' dimension='5 4 2' lower_left='-3 0 5' upper_right='7 12 8'/>" +
                 tally(1, "mesh", "1") + tally(2, "cell", "1")});
        totals.push_back(simulation.tally(2)[0].mean);
        const mote_dataset *grid = first_result(simulation);
        EXPECT_THAT(grid->points, testing::ElementsAre(6, 5, 3));
        const Numbers flux = first_array(grid);
        double sum = 0;
        for (double value : flux)
            sum += value * grid->spacing[0] * grid->spacing[1] * grid->spacing[2];
        EXPECT_NEAR(sum, totals.back(), 1e-5 * sum);
        /* The source lies in the last cell along x, the second along y and the first along z. */
        EXPECT_EQ(std::max_element(flux.begin(), flux.end()) - flux.begin(), 4 + 5 * 1);
    }
    EXPECT_NEAR(totals[1] / totals[0], 1e14, 1e8);
}

/* In an infinite medium a neutron's track is 1 / absorption, however it is sampled. */
TEST(mesh, added_flux_mesh_sums_to_the_track_length)
{
    const Material fuel = {{1}, {0.75}, {0.1}, {2.5}, {1}};
    const Simulation simulation(
        {{fuel},
         box_surfaces(1, {0, 1, 0, 1, 0, 1}, "reflective") + cell(1, 1, box_region(1)),
         eigenvalue_run(10000, 0, 10) + box_source({0, 0, 0, 1, 1, 1})});
    const Numbers flux = first_array(first_result(simulation));
    EXPECT_NEAR(std::accumulate(flux.begin(), flux.end(), 0.0) / static_cast<double>(flux.size()),
                4.0, 4 * 4.0 / std::sqrt(1e5));
}

TEST(mesh, curved_meshes_sum_to_the_cell_tally)
{
    const std::string meshes =
        "<mesh id='1' type='cylindrical' origin='1 -2 0.5' r_grid='0 1 4 20' "
        "phi_grid='0 1 4 6.283185307179586' z_grid='-20 -1 2 20'/>"
        "<mesh id='2' type='spherical' origin='1 -2 0.5' r_grid='0 1 4 20' "
        "phi_grid='0 1 4 6.283185307179586' theta_grid='0 0.5 2 3.141592653589793'/>";
    const Simulation simulation(
        {{scatterer},
         ball(1, "vacuum"),
         fixed_source_run(10000, 5) + point_source({1, -2, 0.5}),
         meshes + tally(1, "mesh", "1") + tally(2, "mesh", "2") + tally(3, "cell", "1")});
    for (int id : {1, 2}) {
        double sum = 0;
        for (mote_estimate bin : simulation.tally(id))
            sum += bin.mean;
        EXPECT_NEAR(sum, simulation.tally(3)[0].mean, 1e-5 * sum) << id;
    }
}

/* ---- Runs with no answer ---- */

/* A step takes some milliseconds, so their number bounds the wait. */
void expect_quick_end(const Model &model, const char *cause)
{
    for (mote_tracking tracking : {MOTE_TRACKING_AUTO, MOTE_TRACKING_SURFACE})
        EXPECT_THAT(Simulation(model, tracking, "cpu", 1000 * SLOWDOWN).failure,
                    ContainsRegex(cause));
}

const std::string long_run = fixed_source_run(1'000'000, 100) + point_source({0, 0, 0});

TEST(ending, supercritical_fixed_source)
{
    for (double k : {1.02, 2.5})
        expect_quick_end({{{{1}, {0.5}, {0.25}, {2 * k}, {1}}}, ball(1, "reflective"), long_run},
                         "supercritical");
}

TEST(ending, source_outside_the_geometry)
{
    for (const std::string &run : {fixed_source_run(1'000'000, 100), eigenvalue_run(100'000, 5, 5)})
        expect_quick_end({{{{1}, {0.5}, {0.25}, {2}, {1}}},
                          ball(1, "vacuum"),
                          run + box_source({20, 20, 20, 30, 30, 30})},
                         "source.*outside");
}

TEST(ending, history_that_cannot_end)
{
    const Material lossless = {{1}, {1}};
    expect_quick_end({{lossless}, ball(1, "reflective"), long_run}, "history cannot end");
    expect_quick_end({{lossless}, ball(0, "reflective"), long_run}, "history cannot end");
}

/* Here neutrons could be absorbed, but a beam bounces between two mirrors and never gets there. */
TEST(ending, history_that_is_trapped)
{
    const std::string beam = "<angle type='monodirectional' reference_uvw='1 0 0'/>";
    expect_quick_end({{scatterer},
                      box_surfaces(1, {-5, 5, -5, 5, -5, 5}, "reflective") +
                          surface(7, "z-plane", {3}) + cell(1, 0, box_region(1) + " -7") +
                          cell(2, 1, box_region(1) + " 7"),
                      fixed_source_run(1'000'000, 100) + point_source({0, 0, 0}, beam)},
                     "history cannot end");
}

TEST(ending, universe_that_contains_itself)
{
    expect_quick_end({{scatterer},
                      surface(1, "sphere", {0, 0, 0, 10}, "vacuum") + filled_cell(1, 5, "-1") +
                          filled_cell(2, 6, "", 5) + filled_cell(3, 5, "", 6),
                      long_run},
                     "universe [56].* itself");
}

TEST(ending, population_that_dies_out)
{
    const Material fuel = {{1}, {0.5}, {0.25}, {2}, {1}}, black = {{100}, {0}};
    expect_quick_end({{black, fuel},
                      surface(1, "sphere", {0, 0, 0, 5}) + cell(1, 1, "-1") +
                          surface(2, "sphere", {0, 0, 0, 10}, "vacuum") + cell(2, 2, "1 -2"),
                      eigenvalue_run(1000, 10, 1000) + point_source({0, 0, 0})},
                     "died out");
}

TEST(ending, tally_too_large_for_memory)
{
    for (const char *size : {"2000 2000 500", "100000 100000 100000"})
        expect_quick_end(
            {{scatterer},
             ball(1, "vacuum"),
             long_run,
             text("<mesh id='1' dimension='%s' lower_left='0 0 0' width='1 1 1'/>", size) +
                 tally(7, "mesh", "1", "flux total absorption scatter")},
            "(tally 7|mesh 1).*the limit is 268435456");
}

TEST(ending, gap_in_the_geometry)
{
    expect_quick_end({{scatterer}, ball(1, "transmission"), long_run},
                     "gap at .*surface 1 of cell 1.*boundary condition");
}

} // namespace
