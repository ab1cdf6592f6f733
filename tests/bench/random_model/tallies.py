"""Random tallies over a RandomGeometry."""

import math

import numpy as np
import openmc

MESHES = ["regular mesh", "rectilinear mesh", "cylindrical mesh", "spherical mesh"]
SCORES = ["flux", "total", "absorption", "scatter", "fission", "nu-fission", "kappa-fission"]
REFEREE_OFFSET = 100


def regular_mesh(rng, centre, reach, axes):
    mesh = openmc.RegularMesh()
    mesh.dimension = [rng.randint(1, 4) for _ in range(axes)]
    mesh.lower_left = [x - reach * rng.uniform(0.5, 1.2) for x in centre[:axes]]
    mesh.upper_right = [x + reach * rng.uniform(0.5, 1.2) for x in centre[:axes]]
    return mesh


def make_mesh(rng, kind, centre, reach, may_be_sector):
    if kind == "regular mesh":
        axes = int(rng.option("regular mesh", "1-D", "2-D", "3-D", "3-D")[0])
        return regular_mesh(rng, centre, reach, axes)
    if kind == "rectilinear mesh":
        mesh = openmc.RectilinearMesh()
        mesh.x_grid, mesh.y_grid, mesh.z_grid = (rng.grid(x - reach, x + reach, 3) for x in centre)
        return mesh
    radii = rng.grid(rng.choice([0, 0.2 * reach]), reach, 3)
    is_sector = may_be_sector and rng.wants("mesh: a sector", 0.4)
    phi = rng.grid(0.5, rng.uniform(2, 5), 4) if is_sector else rng.grid(0, 2 * math.pi, 4)
    if kind == "cylindrical mesh":
        return openmc.CylindricalMesh(radii, rng.grid(-reach, reach, 3), phi, centre)
    theta = rng.grid(0.4, 2.5, 3) if is_sector else rng.grid(0, math.pi, 3)
    return openmc.SphericalMesh(radii, phi, theta, centre)


def mesh_filter(rng, kind, shape, may_be_sector):
    centre = rng.near(shape.centre, 0.2 * shape.size)
    if not rng.wants("mesh: translated", 0.25):
        return openmc.MeshFilter(make_mesh(rng, kind, centre, shape.size, may_be_sector))
    translated = openmc.MeshFilter(make_mesh(rng, kind, [0, 0, 0], shape.size, may_be_sector))
    translated.translation = centre
    return translated


def place_filter(rng, kind, shape, may_be_sector=False):
    geometry = shape.geometry
    if kind in MESHES:
        return mesh_filter(rng, kind, shape, may_be_sector)
    if kind == "distribcell":
        return openmc.DistribcellFilter(rng.choice(shape.countable))
    make, members = {
        "cell": (openmc.CellFilter, geometry.get_all_cells()),
        "material": (openmc.MaterialFilter, geometry.get_all_materials()),
        "universe": (openmc.UniverseFilter, geometry.get_all_universes()),
    }[kind]
    return make(rng.some(list(members.values()), 8))


def energy_edges(rng, library):
    edges = list(library.energy_groups.group_edges)
    if len(edges) > 2 and rng.wants("filter: groups joined", 0.2):
        del edges[rng.randrange(1, len(edges) - 1)]
    return edges


def common_filters(rng, library):
    filters = []
    if rng.wants("filter: energy", 0.5):
        filters.append(openmc.EnergyFilter(energy_edges(rng, library)))
    if rng.wants("filter: particle", 0.1):
        filters.append(openmc.ParticleFilter(["neutron"]))
    return filters


def current_tally(rng, shape, library):
    """In a moved universe OpenMC takes a current's sign at the wrong point, so only the root's."""
    surfaces = {}
    for cell in shape.geometry.root_universe.cells.values():
        surfaces.update(cell.region.get_surfaces())
    # OpenMC also takes it with the wrong direction at a periodic boundary that turns.
    is_wedge = shape.kind == "periodic wedge"
    fit = [
        each for each in surfaces.values() if not (is_wedge and each.boundary_type == "periodic")
    ]
    tally = openmc.Tally(name="current")
    tally.filters = [openmc.SurfaceFilter(rng.some(fit, 8))]
    tally.filters += common_filters(rng, library)
    tally.scores = ["current"]
    return tally


def transfer_tally(rng, shape, library):
    edges = library.energy_groups.group_edges
    tally = openmc.Tally(name="energy transfer")
    tally.filters = [openmc.EnergyFilter(edges), openmc.EnergyoutFilter(edges)]
    if rng.random() < 0.5:
        tally.filters.insert(0, place_filter(rng, "material", shape))
    tally.scores = rng.some(["scatter", "nu-fission"], 2)
    return tally


def rate_tally(rng, shape, library, places, may_choose_estimator):
    kinds = [rng.option("filter", *places)]
    scores = list(dict.fromkeys(rng.option("score", "flux", *SCORES) for _ in range(3)))
    # With histograms, OpenMC multiplies the scattering cross section by half the number of bins.
    if library.xsdatas[0].scatter_format == "histogram":
        scores = [score for score in scores if score != "scatter"] or ["total"]
    if shape.has_void and kinds[0] != "material" and rng.random() < 0.5:
        scores = ["flux"]
    # OpenMC crashes if it scores a reaction rate along a track in void.
    elif kinds[0] != "material" and (shape.has_void or rng.wants("filter: two of place", 0.1)):
        kinds.append("material")
    tally = openmc.Tally(name=" by ".join(kinds))
    may_be_sector = may_choose_estimator and not shape.has_void
    filters = [place_filter(rng, kind, shape, may_be_sector) for kind in kinds]
    filters += common_filters(rng, library)
    tally.filters = rng.sample(filters, len(filters))
    tally.scores = scores
    nuclides = shape.materials[0].get_nuclides()
    if nuclides and tally.scores != ["flux"] and rng.wants("score: by nuclide", 0.5):
        tally.scores = [score for score in tally.scores if score != "flux"]
        tally.nuclides = rng.some([*nuclides, "total"], 3)
    if may_choose_estimator and rng.wants("estimator: named", 0.3):
        tally.estimator = rng.option("estimator", "tracklength", "collision", "analog")
    return tally


def referee_for(tally):
    """OpenMC loses track length on a mesh that is a sector; its collision estimator is right."""
    meshes = [each.mesh for each in tally.filters if isinstance(each, openmc.MeshFilter)]
    if not any(getattr(mesh, "phi_grid", [0])[0] > 0 for mesh in meshes):
        return None
    referee = openmc.Tally(tally.id + REFEREE_OFFSET, "referee")
    referee.filters, referee.scores = tally.filters, tally.scores
    referee.nuclides, referee.estimator = tally.nuclides, "collision"
    return referee


def make_tallies(rng, shape, library, has_survival_biasing):
    """Some models score on meshes alone, which leaves Mote free to choose delta tracking."""
    is_on_meshes = rng.wants("tallies: on meshes alone", 0.3)
    places = MESHES if is_on_meshes else [*MESHES, "cell", "cell", "material", "universe"]
    if shape.countable and not is_on_meshes:
        places += ["distribcell"] * 3
    # With survival biasing, OpenMC's collision and analog fission rates use the wrong group.
    tallies = [rate_tally(rng, shape, library, places, not has_survival_biasing) for _ in range(3)]
    if not is_on_meshes and rng.wants("filter: surface, with current", 0.5):
        tallies.append(current_tally(rng, shape, library))
    if rng.wants("filter: outgoing energy", 0.3):
        tallies.append(transfer_tally(rng, shape, library))
    whole = openmc.Tally(name="whole model")
    whole.scores = ["flux" if shape.has_void else "absorption"]
    return [*tallies, whole]


def entropy_mesh(shape):
    mesh = openmc.RegularMesh()
    mesh.dimension = [3, 4, 2]
    mesh.lower_left = np.subtract(shape.centre, [30, 30, 3000])
    mesh.upper_right = np.add(shape.centre, [30, 30, 3000])
    return mesh
