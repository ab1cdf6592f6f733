"""A random library and materials made from it. The first material is fissionable."""

import numpy as np
import openmc

TEMPERATURES = [294.0, 600.0]


def angular_moments(rng, scatter_format, order):
    """The shape of one group-to-group transfer, with a P0 of 1 and no negative density."""
    if scatter_format == "legendre":
        strength = rng.uniform(-0.15, 0.28)
        return [strength**moment for moment in range(order + 1)]
    values = np.array(rng.numbers(order, 0.2, 1)) * np.linspace(1, rng.uniform(0.3, 4), order)
    if scatter_format == "histogram":
        return values / values.sum()
    return values / ((values[1:] + values[:-1]).sum() / (order - 1))


def set_scattering(rng, data, temperature, scatter, absorption, may_multiply):
    groups = len(scatter)
    matrix = np.array([rng.numbers(groups, 0.05, 1) for _ in range(groups)])
    if groups > 1 and not rng.wants("data: upscatter", 0.6):
        matrix = np.triu(matrix)
    matrix *= (scatter / matrix.sum(axis=1))[:, None]
    if may_multiply and rng.wants("data: multiplicity", 0.3):
        # OpenMC is exact only if the multiplicity does not depend on the outgoing group.
        multiplicity = np.outer(1 + 0.25 * absorption / scatter, np.ones(groups))
        matrix *= multiplicity
        data.set_multiplicity_matrix(multiplicity, temperature)
    shapes = [angular_moments(rng, data.scatter_format, data.order) for _ in range(groups**2)]
    data.set_scatter_matrix(
        matrix[:, :, None] * np.reshape(shapes, (groups, groups, -1)), temperature
    )


def set_fission(rng, data, temperature, absorption, most_yield, form):
    groups = len(absorption)
    nu_fission = absorption * rng.numbers(groups, most_yield / 2, most_yield)
    fission = nu_fission / rng.numbers(groups, 2.2, 3)
    data.set_fission(fission, temperature)
    data.set_kappa_fission(fission * rng.numbers(groups, 1.8e8, 2.1e8), temperature)
    spectra = np.array([rng.numbers(groups, 0.05, 1) for _ in range(groups)])
    spectra /= spectra.sum(axis=1)[:, None]
    if form == "matrix":
        data.set_nu_fission(nu_fission[:, None] * spectra, temperature)
    else:
        data.set_nu_fission(nu_fission, temperature)
        data.set_chi(spectra[0], temperature)


def fill_data(rng, data, most_yield, may_multiply):
    groups = data.energy_groups.num_groups
    scale = rng.choice([0.1, 0.3, 0.3, 0.4, 0.4, 1.2])
    form = rng.option("fission", "spectrum", "matrix") if most_yield else None
    for temperature in data.temperatures:
        total = scale * np.array(rng.numbers(groups, 0.6, 1.4))
        absorption = total * rng.numbers(groups, 0.15, 0.4)
        data.set_total(total, temperature)
        data.set_absorption(absorption, temperature)
        set_scattering(rng, data, temperature, total - absorption, absorption, may_multiply)
        if most_yield:
            set_fission(rng, data, temperature, absorption, most_yield, form)


def make_library(rng, is_eigenvalue, has_nuclides):
    inner_edges = sorted(rng.sample([3e5, 1e6, 2e6, 4e6], rng.randint(0, 4)))
    groups = openmc.mgxs.EnergyGroups([0.0, *inner_edges, 2e7])
    temperatures = TEMPERATURES if rng.wants("data: temperatures", 0.25) else TEMPERATURES[:1]
    scattering = rng.option("scattering", "isotropic", "legendre", "tabular", "histogram")
    library = openmc.MGXSLibrary(groups)
    order = {"isotropic": 0, "legendre": rng.randint(1, 4)}.get(scattering, rng.randint(3, 9))
    has_fission = is_eigenvalue or rng.wants("source: fission in a fixed-source run", 0.6)
    for index, name in enumerate(["U235", "Pu239", "H1", "O16", "Fe56"]):
        data = openmc.XSdata(name, groups, temperatures)
        data.scatter_format = "legendre" if scattering == "isotropic" else scattering
        data.order = order
        data.atomic_weight_ratio = rng.uniform(10, 30)
        # Fuel in most places couples the parts of a model, so that its source converges soon.
        most_yield = [2.0, 2.0, 1.5, 1.5, 0][index] if is_eigenvalue else 0.5 * (index < 2)
        fill_data(rng, data, most_yield * has_fission, may_multiply=not has_nuclides)
        library.add_xsdata(data)
    return library


def make_material(rng, library, name, has_nuclides):
    material = openmc.Material(name=f"mostly {name}")
    if not has_nuclides:
        material.add_macroscopic(name)
        material.set_density("macro", rng.choice([1.0, rng.uniform(0.5, 1.5)]))
        return material
    units = rng.option("density", "sum", "atom/b-cm", "g/cm3")
    share = "ao" if units == "sum" else rng.option("shares", "ao", "wo")
    material.add_nuclide(name, 0.6, share)
    for other in rng.some([other for other in library.names if other != name], 2):
        material.add_nuclide(other, rng.uniform(0.05, 0.3), share)
    material.set_density(units, {"atom/b-cm": 0.9, "g/cm3": 30.0}.get(units))
    return material


def make_materials(rng, is_eigenvalue):
    has_nuclides = rng.option("data", "macroscopic", "macroscopic", "nuclides") == "nuclides"
    library = make_library(rng, is_eigenvalue, has_nuclides)
    materials = [make_material(rng, library, name, has_nuclides) for name in library.names]
    if len(library.xsdatas[0].temperatures) > 1:
        for material in materials:
            material.temperature = rng.choice([*TEMPERATURES, 595.0])
    return library, materials
