"""Puts a random model together and writes it in one of the forms that OpenMC reads."""

import contextlib
import warnings
from xml.etree import ElementTree

import openmc

from .chooser import Chooser
from .geometry import RandomGeometry
from .materials import make_materials
from .sources import make_sources
from .tallies import entropy_mesh, make_tallies, referee_for

PARTICLES, ACTIVE_BATCHES = 800, 40


def make_settings(rng, shape, is_eigenvalue, has_fission):
    settings = openmc.Settings(energy_mode="multi-group", particles=PARTICLES)
    settings.run_mode = "eigenvalue" if is_eigenvalue else "fixed source"
    settings.inactive = 12 if is_eigenvalue else 0
    settings.batches = settings.inactive + ACTIVE_BATCHES
    settings.seed = rng.randrange(1, 10**9)
    settings.output = {"tallies": False}
    settings.source = make_sources(rng, shape, has_fission)
    settings.survival_biasing = rng.wants("run: survival biasing", 0.2)
    if is_eigenvalue and rng.wants("run: generations per batch", 0.2):
        settings.generations_per_batch = 2
    if is_eigenvalue and rng.wants("run: entropy mesh", 0.3):
        settings.entropy_mesh = entropy_mesh(shape)
    if has_fission and not is_eigenvalue and rng.wants("run: no fission neutrons", 0.15):
        settings.create_fission_neutrons = False
    return settings


def drop_analog_nu_fission(tallies):
    """OpenMC's analog score counts the neutrons made, and so is zero in a run that makes none."""
    for tally in tallies:
        if tally.estimator == "analog" or tally.contains_filter(openmc.EnergyoutFilter):
            tally.scores = [each for each in tally.scores if each != "nu-fission"] or ["scatter"]


def make_model(rng):
    is_eigenvalue = rng.option("run", "fixed source", "fixed source", "eigenvalue") == "eigenvalue"
    library, materials = make_materials(rng, is_eigenvalue)
    shape = RandomGeometry(rng, materials)
    settings = make_settings(rng, shape, is_eigenvalue, library.xsdatas[0].fissionable)
    tallies = make_tallies(rng, shape, library, settings.survival_biasing)
    if settings.create_fission_neutrons is False:
        drop_analog_nu_fission(tallies)
    tallies = [*filter(None, map(referee_for, tallies)), *tallies]
    if rng.wants("run: trigger", 0.1):
        tallies[-1].triggers = [openmc.Trigger("rel_err", 0.02)]
        settings.trigger_active = True
        settings.trigger_max_batches = settings.batches + 10
    used = openmc.Materials(shape.geometry.get_all_materials().values())
    model = openmc.Model(shape.geometry, used, settings, tallies)
    return model, library, shape


def move_attributes_to_children(path):
    tree = ElementTree.parse(path)
    for element in [*tree.iter("cell"), *tree.iter("surface")]:
        for name in list(element.attrib):
            ElementTree.SubElement(element, name).text = element.attrib.pop(name)
    tree.write(path)


def write_model(seed, folder):
    """Returns the choices that were made, and the corners of a box around the model."""
    rng = Chooser(seed)
    openmc.reset_auto_ids()
    openmc.config["resolve_paths"] = False
    with contextlib.chdir(folder), warnings.catch_warnings(action="ignore"):
        model, library, shape = make_model(rng)
        library.export_to_hdf5("mgxs.h5")
        # Otherwise the library is found through OPENMC_MG_CROSS_SECTIONS.
        if rng.option("library", "named", "named", "from the environment") == "named":
            model.materials.cross_sections = "mgxs.h5"
        is_single = rng.option("input", "model.xml", "model.xml", "separate files") == "model.xml"
        (model.export_to_model_xml if is_single else model.export_to_xml)()
        if rng.wants("input: values as child elements", 0.2):
            move_attributes_to_children("model.xml" if is_single else "geometry.xml")
    return rng, [[x + side * 1.1 * shape.size for x in shape.centre] for side in (-1, 1)]
