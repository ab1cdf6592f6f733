"""Random sources about the core of a RandomGeometry."""

import math

import numpy as np
import openmc
from openmc import stats

SPECTRA = ["discrete", "uniform", "watt", "maxwell", "normal", "tabular", "mixture"]


def table(rng, low, high):
    edges = rng.grid(low, high, 4)
    interpolation = rng.option("table", "histogram", "linear-linear")
    return stats.Tabular(edges, rng.numbers(len(edges), 0.1, 1), interpolation)


def spread(rng, low, high):
    kind = rng.choice(["uniform", "uniform", "discrete", "table"])
    if kind == "discrete":
        return stats.Discrete(sorted(rng.numbers(3, low, high)), rng.numbers(3, 0.1, 1))
    return table(rng, low, high) if kind == "table" else stats.Uniform(low, high)


def spectrum(rng, kinds=SPECTRA):
    kind = rng.option("spectrum", *kinds)
    if kind == "mixture":
        share = rng.uniform(0.2, 0.8)
        parts = [spectrum(rng, ["uniform", "watt", "maxwell", "normal"]) for _ in range(2)]
        return stats.Mixture([share, 1 - share], parts)
    if kind == "tabular":
        return table(rng, 1e4, 6e6)
    return {
        "discrete": stats.Discrete(sorted(rng.numbers(3, 1e4, 5e6)), rng.numbers(3, 0.1, 1)),
        "uniform": stats.Uniform(rng.uniform(1, 5e5), rng.uniform(1e6, 8e6)),
        "watt": stats.Watt(rng.uniform(7e5, 1.2e6), rng.uniform(1e-6, 3e-6)),
        "maxwell": stats.Maxwell(rng.uniform(5e5, 1.5e6)),
        "normal": stats.Normal(rng.uniform(2e6, 4e6), rng.uniform(1e5, 3e5)),
    }[kind]


def space(rng, kind, centre, reach):
    if kind == "point":
        return stats.Point(rng.near(centre, reach / 2))
    if kind == "box":
        return stats.Box(np.subtract(centre, reach), np.add(centre, reach))
    if kind == "cartesian":
        return stats.CartesianIndependent(*(spread(rng, x - reach, x + reach) for x in centre))
    phi = spread(rng, 0, rng.uniform(2, 2 * math.pi))
    if kind == "cylindrical":
        radius = stats.PowerLaw(0, reach, 1)
        return stats.CylindricalIndependent(radius, phi, spread(rng, -reach, reach), centre)
    radius = stats.PowerLaw(reach / 3, reach, 2)
    return stats.SphericalIndependent(radius, spread(rng, -1, 0.7), phi, centre)


def angle(rng):
    kind = rng.option("angle", "isotropic", "isotropic", "beam", "polar")
    if kind == "isotropic":
        return stats.Isotropic()
    axis = rng.direction()
    if kind == "beam":
        return stats.Monodirectional(axis)
    across = np.cross(axis, rng.direction())
    mu, phi = spread(rng, rng.uniform(-1, 0.5), 1), spread(rng, 0, rng.uniform(1, 2 * math.pi))
    return stats.PolarAzimuthal(mu, phi, axis, across / np.linalg.norm(across))


def constraints(rng, shape, has_fission):
    kinds = ["cell", "material", "universe", "energy bounds"] + ["fissionable"] * 2 * has_fission
    return {
        "cell": {"domains": [shape.core]},
        "material": {"domains": shape.materials[:1]},
        "universe": {"domains": [shape.geometry.root_universe]},
        "energy bounds": {"energy_bounds": [5e5, 5e6]},
        "fissionable": {"fissionable": True},
    }[rng.option("constraint", *kinds)]


def file_source(rng, shape, path):
    # OpenMC divides leakage by the source's weight but tallies by its count, so the mean is 1.
    weights = np.array(rng.numbers(30, 0.5, 1.5))
    sites = [
        openmc.SourceParticle(
            rng.near(shape.centre, 0.25 * shape.size),
            rng.direction(),
            E=rng.uniform(1e4, 5e6),
            wgt=weight,
        )
        for weight in weights / weights.mean()
    ]
    openmc.write_source_file(sites, path)
    return openmc.FileSource(path)


def make_source(rng, shape, has_fission, path):
    kind = rng.option(
        "space", "point", "box", "box", "cartesian", "cylindrical", "spherical", "file"
    )
    if kind == "file":
        return file_source(rng, shape, path)
    if kind == "box" and rng.wants("source: constraints", 0.7):
        return openmc.IndependentSource(
            space(rng, kind, shape.centre, 0.35 * shape.size),
            angle(rng),
            spectrum(rng, ["uniform", "watt"]),
            constraints=constraints(rng, shape, has_fission),
        )
    overhangs = kind == "box" and rng.wants("source: partly outside", 0.6)
    reach = shape.size * (1.0 if overhangs else 0.28)
    return openmc.IndependentSource(
        space(rng, kind, shape.centre, reach), angle(rng), spectrum(rng)
    )


def make_sources(rng, shape, has_fission):
    """Source files are written to the working folder."""
    count = rng.randint(2, 3) if rng.wants("source: several", 0.35) else 1
    sources = [make_source(rng, shape, has_fission, f"sites{i}.h5") for i in range(count)]
    scale = rng.choice([1, 1, 1e14])
    for source in sources:
        source.strength = scale * rng.uniform(0.3, 2)
    return sources
