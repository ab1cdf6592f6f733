"""Writes a small continuous-energy library in OpenMC's format, with every law that the format has.

The data is invented. Each nuclide and table is named for what it is there to test.
"""

from pathlib import Path

import h5py
import numpy as np

BOLTZMANN = 8.617333262e-5
HISTOGRAM, LINEAR, LOG_X, LOG_Y, LOG_LOG = range(1, 6)
TOP = 2e7
# Made of quotients and products alone, so that every machine writes the same numbers.
GRID = np.array([m * 10**e / 1e6 for e in range(1, 13) for m in (1, 2, 4, 7)] + [1e7, 1.5e7, TOP])
MASS = 20.0


def put(parent, name, data=None, **attributes):
    """Adds a dataset, or a group if there is no data."""
    made = parent.require_group(name) if data is None else parent.create_dataset(name, data=data)
    for key, value in attributes.items():
        made.attrs[key] = np.bytes_(value) if isinstance(value, str) else value
    return made


def function(parent, name, points, law=LINEAR):
    """`points` is a dictionary, or a polynomial's coefficients."""
    if not isinstance(points, dict):
        return put(parent, name, np.array(points, float), type="Polynomial")
    table = np.array([list(points), list(points.values())], float)
    regions = {"breakpoints": [len(points)], "interpolation": [law]}
    return put(parent, name, table, type="Tabulated1D", **regions)


def density(x, shape, law=LINEAR, lines=()):
    """Rows of x, density and running integral. `lines` are pairs of a value and its chance."""
    x, shape = np.array(x, float), np.array(shape, float)
    areas = np.diff(x) * (shape[:-1] if law == HISTOGRAM else (shape[:-1] + shape[1:]) / 2)
    values, chances = np.array(lines, float).reshape(-1, 2).T
    scale = (1 - chances.sum()) / areas.sum()
    integral = chances.sum() + scale * np.cumsum([0, *areas])
    return np.hstack([[values, chances, np.cumsum(chances)], [x, scale * shape, integral]])


def densities(parent, name, parts, law, lines=0):
    offsets = np.cumsum([0] + [part.shape[1] for part in parts[:-1]])
    each = np.ones(len(parts), int)
    more = {} if name == "mu" else {"n_discrete_lines": lines * each}
    put(parent, name, np.hstack(parts), offsets=offsets, interpolation=law * each, **more)


def incident_energies(group, energies, law=LINEAR):
    put(group, "energy", np.array(energies, float), interpolation=[[len(energies)], [law]])


# ---- Secondary laws: each fills in a distribution's group ----


def angles(group, law=LINEAR):
    group.attrs["type"] = np.bytes_("uncorrelated")
    angle = put(group, "angle")
    put(angle, "energy", [GRID[0], 1e6, TOP])
    shapes = [[1, 1, 1, 1], [2, 1, 2, 3], [1, 0.5, 3, 12]]
    densities(angle, "mu", [density([-1, -0.2, 0.6, 1], shape, law) for shape in shapes], law)


def analytic(kind, restriction, law=LINEAR, **parameters):
    def write(group):
        angles(group, HISTOGRAM)
        energy = put(group, "energy", type=kind, u=restriction)
        for name, points in parameters.items():
            function(energy, name, points, law)

    return write


def level(group):
    angles(group)
    put(group, "energy", type="level", threshold=1e6, mass_ratio=(MASS / (MASS + 1)) ** 2)


INCIDENT = [1e6, 6e6, TOP]


def spectrum(incident, law, lines=()):
    shape = [0.2, 3, 1 + incident / 1e7, 0.4, 0.1]
    return density(incident * np.array([0.001, 0.05, 0.2, 0.45, 0.7]), shape, law, lines)


def tabular(law, incident_law=LINEAR, lines=()):
    def write(group):
        angles(group)
        energy = put(group, "energy", type="continuous")
        incident_energies(energy, INCIDENT, incident_law)
        parts = [spectrum(incident, law, lines) for incident in INCIDENT]
        densities(energy, "distribution", parts, law, len(lines))

    return write


def kalbach_mann(law):
    def write(group):
        group.attrs["type"] = np.bytes_("kalbach-mann")
        incident_energies(group, INCIDENT)
        slopes = [[0, 0.1, 0.4, 0.8, 1], [0.01, 0.5, 1, 2, 4]]
        densities(
            group, "distribution", [np.vstack([spectrum(e, law), slopes]) for e in INCIDENT], law
        )

    return write


def correlated(law):
    def write(group):
        group.attrs["type"] = np.bytes_("correlated")
        incident_energies(group, INCIDENT)
        cosines = [density([-1, 0, 1], [5 - i % 5, 1, 0.5 + i], law) for i in range(15)]
        put(group, "mu", np.hstack(cosines))
        links = [[[law] * 5, 3 * (5 * i + np.arange(5))] for i in range(3)]
        parts = [np.vstack([spectrum(e, law), links[i]]) for i, e in enumerate(INCIDENT)]
        densities(group, "energy_out", parts, law)

    return write


def n_body(count):
    def write(group):
        masses = {"total_mass": MASS + 1, "atomic_weight_ratio": MASS}
        put(group, ".", type="nbody", n_particles=count, q_value=-9e5, **masses)

    return write


def discrete_photon(group):
    group.attrs["type"] = np.bytes_("uncorrelated")
    line = {"primary_flag": 0, "energy": 2e6, "atomic_weight_ratio": MASS}
    put(group, "energy", type="discrete_photon", **line)


MAXWELL = analytic("maxwell", 5e5, LOG_LOG, theta={1e6: 2e5, TOP: 2.5e6})
EVAPORATION = analytic("evaporation", 9e5, LOG_X, theta={1e6: 1e5, TOP: 3e6})
WATT = analytic("watt", 5e5, LOG_Y, a={1e6: 5e5, TOP: 2e6}, b={1e6: 1e-6, TOP: 4e-6})
PROMPT = analytic("maxwell", -TOP, theta={GRID[0]: 1.3e6, TOP: 1.6e6})


def delayed(theta):
    return analytic("evaporation", -TOP, theta={GRID[0]: theta, TOP: theta})


# ---- Nuclides ----


def open_file(path, kind):
    file = h5py.File(path, "w")
    put(file, ".", filetype=kind, version=[3, 0])
    return file


class Nuclide:
    """Starts with elastic scattering and capture, at 294 K and 600 K."""

    def __init__(self, file, name, mass):
        self.group = put(file, name, Z=10, A=20, metastable=0, atomic_weight_ratio=mass)
        for kelvin in (294, 600):
            put(self.group, f"kTs/{kelvin}K", kelvin * BOLTZMANN)
            put(self.group, f"energy/{kelvin}K", GRID)
        self.add_product(self.add(2, 2 + 2 / (1 + GRID / 1e5)), [1], angles)
        capture = self.add(102, 0.02 + 0.05 / np.sqrt(GRID), 6e6, when_hot=3)
        self.add_product(capture, [2], discrete_photon, particle="photon")

    def add(self, mt, xs, q_value=0.0, when_hot=1, centre_of_mass=True, redundant=False):
        flags = {"center_of_mass": int(centre_of_mass), "redundant": int(redundant)}
        reaction = put(self.group, f"reactions/reaction_{mt:03}", mt=mt, Q_value=q_value, **flags)
        first = max(np.flatnonzero(xs)[0] - 1, 0)
        put(reaction, "294K/xs", xs[first:], threshold_idx=first)
        put(reaction, "600K/xs", when_hot * xs[first:], threshold_idx=first)
        return reaction

    def add_product(self, reaction, neutrons, *laws, particle="neutron", mode="prompt"):
        name = f"product_{sum(key.startswith('product') for key in reaction)}"
        product = put(reaction, name, particle=particle, emission_mode=mode)
        product.attrs["n_distribution"] = len(laws)
        if mode == "delayed":
            product.attrs["decay_rate"] = 0.1
        function(product, "yield", neutrons)
        for i, law in enumerate(laws):
            distribution = put(product, f"distribution_{i}")
            law(distribution)
            if len(laws) > 1:
                function(distribution, "applicability", {1e6: 0.9 - 0.8 * i, TOP: 0.2 + 0.6 * i})


FAST = 3.0 * (GRID > 1e6)


def scatterer(mt, neutrons, *laws, centre_of_mass=True):
    def fill(nuclide):
        reaction = nuclide.add(mt, FAST, -9e5, centre_of_mass=centre_of_mass)
        nuclide.add_product(reaction, neutrons, *laws)
        nuclide.add_product(reaction, [1], discrete_photon, particle="photon")

    return fill


def add_energies(nuclide, fission=0):
    nuclide.add(301, 1e4 + 0.5 * GRID + 1.7e8 * fission, redundant=True)
    nuclide.add(901, 4e5 + 0.6 * GRID + 1.9e8 * fission, redundant=True)
    nuclide.add(444, 0.01 * GRID * (GRID > 100), redundant=True)


def heated(nuclide):
    add_energies(nuclide)
    nuclide.add(105, 0.1 * FAST, -9e5)
    nuclide.add(205, 0.25 * FAST, redundant=True)


def fissile(nuclide):
    """First- and second-chance fission, with two large delayed groups."""
    first, second = 0.3 + 0.04 / np.sqrt(GRID), 0.1 * FAST
    nuclide.add(18, first + second, 1.9e8, redundant=True)
    for mt, xs, law in ((19, first, PROMPT), (20, second, WATT)):
        reaction = nuclide.add(mt, xs, 1.9e8, centre_of_mass=False)
        nuclide.add_product(reaction, [2, 1e-7], law)
        nuclide.add_product(reaction, {GRID[0]: 0.1, TOP: 0.3}, delayed(2e4), mode="delayed")
        nuclide.add_product(reaction, {GRID[0]: 0.3, TOP: 0.1}, delayed(2e5), mode="delayed")
        nuclide.add_product(reaction, [7], discrete_photon, particle="photon")
    total = put(nuclide.group, "total_nu", particle="neutron", emission_mode="total")
    total.attrs["n_distribution"] = 0
    function(total, "yield", [2.4, 1e-7])
    add_energies(nuclide, first + second)
    release = {"fragments": 1.6e8, "betas": 6e6, "prompt_photons": 7e6, "delayed_photons": 6e6}
    for name, energy in (release | {"q_prompt": 1.8e8, "q_recoverable": 1.9e8}).items():
        function(put(nuclide.group, "fission_energy_release"), name, [energy, -0.01])


def unresolved(law, multiplies):
    def fill(nuclide):
        nuclide.add_product(nuclide.add(51, FAST, -9e5), [1], level)
        bands = np.array([[0.3, 0.9, 1], [0] * 3, [0.2, 1, 6], [0] * 3, [0.02, 0.3, 4], [0] * 3])
        for kelvin in (294, 600):
            flags = {"inelastic": 51, "absorption": -1, "multiply_smooth": multiplies}
            group = put(nuclide.group, f"urr/{kelvin}K", interpolation=law, **flags)
            put(group, "energy", [1e4, 1e6, 1.6e7])
            put(group, "table", [np.vstack([bands[:1], bands[1:] * f]) for f in (3, 1, 0.4)])

    return fill


NUCLIDES = {
    "Plain": lambda nuclide: None,
    "Level": scatterer(51, [1], level),
    "Maxwell": scatterer(91, [1], MAXWELL, centre_of_mass=False),
    "Evaporation": scatterer(16, [2], EVAPORATION, centre_of_mass=False),
    "Watt": scatterer(91, [1], WATT),
    "Tabular": scatterer(17, [3], tabular(LINEAR), centre_of_mass=False),
    "TabularSteps": scatterer(91, [1], tabular(HISTOGRAM, HISTOGRAM)),
    "TabularLines": scatterer(91, [1], tabular(LINEAR, lines=[(5e5, 0.2), (3e4, 0.1)])),
    "Kalbach": scatterer(16, [2], kalbach_mann(LINEAR)),
    "KalbachSteps": scatterer(22, [1], kalbach_mann(HISTOGRAM)),
    "Correlated": scatterer(91, [1], correlated(LINEAR)),
    "CorrelatedSteps": scatterer(16, [2], correlated(HISTOGRAM), centre_of_mass=False),
    "ThreeBodies": scatterer(16, [2], n_body(3)),
    "FourBodies": scatterer(28, [1], n_body(4)),
    "FiveBodies": scatterer(28, [1], n_body(5)),
    "TwoLaws": scatterer(91, [1], level, MAXWELL),
    "VaryingYield": scatterer(5, {1e6: 0.2, TOP: 2.3}, kalbach_mann(HISTOGRAM)),
    "Heated": heated,
    "Fissile": fissile,
    "Bands": unresolved(LINEAR, 0),
    "BandFactors": unresolved(LOG_LOG, 1),
}
LIGHT = "Light"


# ---- Thermal tables, which bind LIGHT ----

THERMAL_GRID = [1e-5, 1e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 4.0]


def thermal_cosines(lean):
    return np.array([-0.85, -0.4, 0.1, 0.45, 0.7]) + lean * np.array([0.3, 0.4, 0.4, 0.3, 0.2])


def discrete_inelastic(skewed):
    def write(group, warmth):
        steps = np.array([0.1, 0.3, 0.6, 0.9, 1.2, 2.0])
        energies = [steps * (0.4 * e + 0.03 * warmth) for e in THERMAL_GRID]
        cosines = [[thermal_cosines((i + j) / 12) for j in range(6)] for i in range(8)]
        put(group, ".", type="incoherent_inelastic_discrete")
        put(group, "energy_out", energies)
        put(group, "mu_out", cosines)
        put(group, "skewed", skewed)

    return write


def continuous_inelastic(group, warmth):
    put(group, ".", type="incoherent_inelastic")
    incident_energies(group, THERMAL_GRID)
    parts, cosines = [], []
    for i, incident in enumerate(THERMAL_GRID):
        outgoing = np.array([0, 0.3, 0.8, 1.1]) * (incident + 0.06 * warmth)
        links = [[0] * 4, 5 * (4 * i + np.arange(4))]
        parts.append(np.vstack([density(outgoing, [0, 2, 3, 0.1]), links]))
        cosines += [[thermal_cosines(j / 3), [0.2] * 5, np.arange(1, 6) / 5] for j in range(4)]
    densities(group, "energy_out", parts, LINEAR)
    put(group, "mu", np.hstack(cosines))


def coherent(xs_parent, name, distribution):
    table = [[0.002, 0.005, 0.02, 0.06], [0.01, 0.03, 0.08, 0.2]]
    put(xs_parent, name, table, type="CoherentElastic")
    put(distribution, ".", type="coherent_elastic")


def incoherent(xs_parent, name, distribution):
    put(xs_parent, name, [20.0, 8.0], type="IncoherentElastic")
    put(distribution, ".", type="incoherent_elastic")
    put(distribution, "debye_waller", 8.0)


def incoherent_discrete(xs_parent, name, distribution):
    function(xs_parent, name, {e: 12 / (1 + 10 * e) for e in THERMAL_GRID})
    put(distribution, ".", type="incoherent_elastic_discrete")
    put(distribution, "mu_out", [thermal_cosines(i / 7) for i in range(8)])


def mixed(xs_parent, name, distribution):
    both = put(xs_parent, name, type="Sum", n=2)
    put(distribution, ".", type="mixed_elastic")
    coherent(both, "func_1", put(distribution, "coherent"))
    incoherent(both, "func_2", put(distribution, "incoherent"))


THERMAL_TABLES = {
    "c_Continuous": (continuous_inelastic, None),
    "c_Coherent": (discrete_inelastic(False), coherent),
    "c_Incoherent": (discrete_inelastic(True), incoherent),
    "c_IncoherentDiscrete": (continuous_inelastic, incoherent_discrete),
    "c_Mixed": (continuous_inelastic, mixed),
}


def write_thermal(file, name, inelastic, elastic):
    table = put(file, name, atomic_weight_ratio=2.0, energy_max=4.0, nuclides=[np.bytes_(LIGHT)])
    for kelvin in (294, 600):
        put(table, f"kTs/{kelvin}K", kelvin * BOLTZMANN)
        group = put(table, f"{kelvin}K/inelastic")
        # OpenMC draws one table for a flight and Mote mixes the two, which is the same only if
        # their cross sections are. The table that tests interpolation has such.
        peak = 2.94 if name == "c_Mixed" else kelvin / 100
        function(group, "xs", {e: 3 + peak / (1 + 30 * e) for e in THERMAL_GRID})
        inelastic(put(group, "distribution"), kelvin / 294)
        if elastic:
            group = put(table, f"{kelvin}K/elastic")
            elastic(group, "xs", put(group, "distribution"))


def write_listing(folder, kinds):
    """`kinds` maps each file's name to "neutron" or "thermal". Returns the listing's path."""
    lines = [f'<library materials="{n}" path="{n}.h5" type="{k}"/>' for n, k in kinds.items()]
    path = Path(folder) / "cross_sections.xml"
    path.write_text("\n".join(["<cross_sections>", *lines, "</cross_sections>"]))
    return path


def write_library(folder):
    folder.mkdir(parents=True, exist_ok=True)
    nuclides = NUCLIDES | {LIGHT: NUCLIDES["Plain"], "FissileTwin": fissile}
    for name, fill in nuclides.items():
        with open_file(folder / f"{name}.h5", "data_neutron") as file:
            fill(Nuclide(file, name, 2.0 if name == LIGHT else MASS))
    for name, parts in THERMAL_TABLES.items():
        with open_file(folder / f"{name}.h5", "data_thermal") as file:
            write_thermal(file, name, *parts)
    kinds = dict.fromkeys(nuclides, "neutron") | dict.fromkeys(THERMAL_TABLES, "thermal")
    return write_listing(folder, kinds)
