"""Builds models with OpenMC's Python API, runs both programs, and reads both results with OpenMC.

Usage: MOTE=build/bin/mote with_openmc.sh openmc_check.py [PARTICLES]
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import openmc

MOTE = Path(os.environ["MOTE"]).resolve()
PARTICLES = int(sys.argv[1]) if len(sys.argv) > 1 else 400
EDGES = [1e-5, 1.0, 1e5, 2e7]
GROUPS = openmc.mgxs.EnergyGroups(EDGES)


def nuclide(name, weight, random, fission=None):
    """Invented data at two temperatures, with P2 scattering, upscatter and (n,2n)."""
    data = openmc.XSdata(name, GROUPS, temperatures=[294, 900], num_delayed_groups=2)
    data.atomic_weight_ratio = weight
    data.order = 2
    for kelvin in (294, 900):
        transfers = random.uniform(1, 4, (3, 3)) * [[1, 1, 0.3], [0, 2, 1], [0, 0.1, 3]]
        multiplicity = np.ones((3, 3))
        multiplicity[0, 1] = 1.2
        absorption = random.uniform(0.5, 2, 3)
        data.set_absorption(absorption, kelvin)
        data.set_total(absorption + (transfers / multiplicity).sum(axis=1), kelvin)
        data.set_scatter_matrix(transfers[:, :, None] * [1, 0.4, 0.1], kelvin)
        data.set_multiplicity_matrix(multiplicity, kelvin)
        if fission:
            neutrons = absorption * fission["yield"]
            data.set_fission(neutrons / 2.5, kelvin)
            data.set_kappa_fission(neutrons * 8e7, kelvin)
            data.set_prompt_nu_fission(0.8 * neutrons, kelvin)
            data.set_delayed_nu_fission(np.outer([0.05, 0.15], neutrons), kelvin)
            data.set_decay_rate(np.array([0.1, 1]), kelvin)
            data.set_chi_prompt(fission["chi"], kelvin)
            data.set_chi_delayed(np.array([[0, 1, 0], [0.2, 0.3, 0.5]]), kelvin)
    return data


def make_materials():
    random = np.random.default_rng(1)
    library = openmc.MGXSLibrary(GROUPS, num_delayed_groups=2)
    library.add_xsdatas(
        [
            nuclide("U235", 233, random, {"yield": [0.3, 1, 2], "chi": [0.5, 0.5, 0]}),
            nuclide("U238", 236, random, {"yield": [1.5, 0.1, 0.1], "chi": [1, 0, 0]}),
            nuclide("O16", 15.9, random),
        ]
    )
    library.export_to_hdf5("mgxs.h5")
    fuel, water = openmc.Material(name="fuel", temperature=600), openmc.Material(name="water")
    fuel.add_components({"U235": 0.5, "U238": 0.4, "O16": 0.1}, "wo")
    fuel.set_density("g/cm3", 10)
    water.add_nuclide("O16", 0.02)
    materials = openmc.Materials([fuel, water])
    materials.cross_sections = "mgxs.h5"
    return materials


def make_hexagon(orientation, pin, plain):
    lattice = openmc.HexLattice()
    lattice.orientation, lattice.center, lattice.outer = orientation, (0, 0, 0), plain
    lattice.pitch = (2.0, 10.0)
    outer_ring = [pin if i in (0, 1, 4, 9) else plain for i in range(12)]
    lattice.universes = [
        [outer_ring, [pin, plain, pin, pin, plain, plain], [pin]],
        [outer_ring[::-1], [plain] * 5 + [pin], [plain]],
    ]
    return openmc.Universe(cells=[openmc.Cell(fill=lattice)])


def make_geometry(fuel, water):
    rod = openmc.ZCylinder(r=0.9)
    pellet = openmc.Cell(name="pellet", fill=fuel, region=-rod)
    pin = openmc.Universe(cells=[pellet, openmc.Cell(fill=water, region=+rod)])
    plain = openmc.Universe(cells=[openmc.Cell(fill=water)])
    turned = openmc.Cell(fill=make_hexagon("x", pin, plain))
    turned.rotation, turned.translation = (10, -15, 40), (0.5, 0, 1)
    core = openmc.RectLattice()
    core.lower_left, core.pitch, core.outer = (-10, -10), (10, 10), plain
    core.universes = [
        [make_hexagon("y", pin, plain), plain],
        [pin, openmc.Universe(cells=[turned])],
    ]
    box = openmc.model.RectangularParallelepiped(
        -9.5, 9.5, -9.5, 9.5, -9, 9, boundary_type="vacuum"
    )
    box.xmin.boundary_type, box.xmin.albedo = "reflective", 0.7
    box.zmin.boundary_type = box.zmax.boundary_type = "periodic"
    hole = openmc.Sphere(5, 5, 0, 3)
    geometry = openmc.Geometry(
        [openmc.Cell(fill=core, region=-box & ~(-hole)), openmc.Cell(region=-hole)]
    )
    geometry.determine_paths()
    pellet.temperature = np.linspace(300, 890, pellet.num_instances).tolist()
    # Only total and absorption rates are tallied here: OpenMC 0.16 leaves a cell's density out of
    # the others.
    next(iter(plain.cells.values())).density = 0.03
    return geometry, pellet, pin, [box.xmax, box.ymin, hole]


def make_tallies(model, pellet, pin, surfaces):
    regular = openmc.RegularMesh()
    regular.dimension, regular.lower_left, regular.upper_right = (2, 3, 4), (-9,) * 3, (9,) * 3
    flat = openmc.RegularMesh()
    flat.dimension, flat.lower_left, flat.width = (3, 2), (-9, -9), (6, 9)
    rectilinear = openmc.RectilinearMesh()
    rectilinear.x_grid, rectilinear.y_grid, rectilinear.z_grid = [-9, 0, 3], [-5, 7], [-9, -4, 9]
    turn = [0, 2, 2 * np.pi]
    cylinder = openmc.CylindricalMesh([0, 4, 8], [-5, 0, 8], turn, origin=(1, 0, 0))
    sphere = openmc.SphericalMesh([0, 5, 8], turn, [0, 1, np.pi], origin=(0, 1, 0))
    moved = openmc.MeshFilter(regular)
    moved.translation = (1, 0.5, 0)
    energy = openmc.EnergyFilter(EDGES)
    rates = [
        "total",
        "absorption",
        "scatter",
        "nu-scatter",
        "fission",
        "nu-fission",
        "kappa-fission",
    ]
    requests = [
        *(
            ([openmc.MeshFilter(mesh)], ["flux"], [])
            for mesh in (flat, rectilinear, cylinder, sphere)
        ),
        ([moved, energy], ["flux"], []),
        ([openmc.CellFilter(list(pin.cells.values())), energy], ["flux", *rates], []),
        ([openmc.MaterialFilter(model.materials)], rates[:2], []),
        ([openmc.CellFilter(list(pin.cells.values())[1])], rates[:3], ["total", "O16", "U235"]),
        ([openmc.UniverseFilter(pin), openmc.ParticleFilter("neutron")], ["flux"], []),
        ([openmc.DistribcellFilter(pellet)], ["absorption"], []),
        ([energy, openmc.EnergyoutFilter(EDGES)], ["scatter", "nu-fission"], []),
        ([openmc.SurfaceFilter(surfaces), energy], ["current"], []),
        ([], ["flux"], []),
    ]
    for filters, scores, nuclides in requests:
        tally = openmc.Tally()
        tally.filters, tally.scores, tally.nuclides = filters, scores, nuclides
        model.tallies.append(tally)


def make_sources():
    stats = openmc.stats
    sites = [
        openmc.SourceParticle((-5.2, 5.3, z), (0.48, 0.36, 0.8), energy, wgt=weight)
        for z, energy, weight in [(0.4, 0.1, 1.0), (3, 1e3, 0.5), (-2, 1e6, 1.5)]
    ]
    openmc.write_source_file(sites, "sites.h5")
    spectrum = stats.Mixture(
        [0.2, 0.5, 0.3],
        [stats.Discrete([0.1, 10], [1, 2]), stats.Tabular([1e4, 3e5], [1e-5, 0]), stats.Watt()],
    )
    cone = stats.PolarAzimuthal(
        stats.Uniform(0.2, 1), stats.Uniform(0, 2), (0, 1.0, 0), (0, 0, 1.0)
    )
    ring = stats.CylindricalIndependent(
        stats.PowerLaw(1, 4, 1), stats.Uniform(0, 3), stats.Uniform(-1, 1), (2, -6, 0)
    )
    return [
        openmc.IndependentSource(space=ring, angle=cone, energy=spectrum, strength=3e10),
        openmc.FileSource("sites.h5", strength=1e10),
    ]


def make_model(run_mode):
    materials = make_materials()
    geometry, *tallied = make_geometry(*materials)
    settings = openmc.Settings(
        run_mode=run_mode, energy_mode="multi-group", particles=PARTICLES, batches=40
    )
    settings.temperature = {"method": "interpolation", "default": 294}
    settings.output = {"tallies": False}
    settings.source = make_sources()
    if run_mode == "eigenvalue":
        settings.inactive = 10
    model = openmc.Model(geometry, materials, settings)
    make_tallies(model, *tallied)
    return model


def compare_geometry(written, original):
    points = np.random.default_rng(2).uniform(-9, 9, (300, 3))
    for point in points:
        assert written.find(point)[-1].id == original.find(point)[-1].id, point
    for material, theirs in zip(
        written.get_all_materials().values(), original.get_all_materials().values(), strict=True
    ):
        assert material.name == theirs.name
        assert np.allclose(
            list(material.get_nuclide_atom_densities().values()),
            list(theirs.get_nuclide_atom_densities().values()),
        )


def compare_tally(ours, theirs, limit):
    table, expected = ours.get_pandas_dataframe(), theirs.get_pandas_dataframe()
    values = ["mean", "std. dev."]
    assert table.drop(columns=values).equals(expected.drop(columns=values)), ours.id
    assert np.array_equal(ours.mean == 0, theirs.mean == 0) or PARTICLES < 1e4, ours.id
    known = theirs.std_dev < 0.2 * abs(theirs.mean)
    spread = np.hypot(np.minimum(ours.std_dev, 3 * theirs.std_dev), theirs.std_dev)
    z = (ours.mean - theirs.mean)[known] / spread[known]
    rms = np.sqrt(np.mean(z**2))
    print(f"  {[type(f).__name__ for f in ours.filters]}: rms {rms:.2f}, worst {abs(z).max():.1f}")
    return rms < limit + 2 / np.sqrt(z.size) and abs(z).max() < 3.5 * limit


def check(run_mode):
    print(run_mode)
    model = make_model(run_mode)
    if run_mode == "eigenvalue":
        model.export_to_model_xml()
    else:
        model.export_to_xml()
    Path("mote").mkdir()
    subprocess.run(
        [MOTE, "transport", ".", "-o", "mote/out.h5", "--threads=1", "--quiet"], check=True
    )
    openmc.run(
        threads=1, output=False, openmc_exec=Path(sys.executable).with_name("openmc").as_posix()
    )
    with openmc.StatePoint("mote/out.h5") as ours, openmc.StatePoint("statepoint.40.h5") as theirs:
        compare_geometry(ours.summary.geometry, theirs.summary.geometry)
        for fact in (
            "run_mode",
            "n_particles",
            "n_batches",
            "n_inactive",
            "n_realizations",
            "seed",
        ):
            assert getattr(ours, fact) == getattr(theirs, fact), fact
        assert ours.tallies.keys() == theirs.tallies.keys()
        # Correlated generations make an eigenvalue run's error bars too small.
        limit = 2.0 if run_mode == "eigenvalue" else 1.4
        agree = [compare_tally(ours.tallies[i], theirs.tallies[i], limit) for i in theirs.tallies]
        leakage, expected = ours.global_tallies[3], theirs.global_tallies[3]
        assert abs(leakage["mean"] - expected["mean"]) < 6 * expected["std_dev"]
        if run_mode == "eigenvalue":
            print(f"  k {ours.keff} against {theirs.keff}")
            assert len(ours.k_generation) == len(ours.entropy) == 40
            assert ours.keff.s < 2 * theirs.keff.s
            assert abs(ours.keff.n - theirs.keff.n) < 4 * (ours.keff - theirs.keff).s
        assert all(agree)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for mode in ("fixed source", "eigenvalue"):
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            check(mode)
