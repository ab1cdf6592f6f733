"""A random geometry. Each universe is cut up by surfaces, so it has no gap and no overlap."""

import math

import numpy as np
import openmc

from .surfaces import OUTLINES, cutting_surface, outer_region

ORIGIN = [0, 0, 0]


class RandomGeometry:
    """A ball of the first material, `core`, lies at `centre`; sources can rely on it."""

    def __init__(self, rng, materials):
        self.rng = rng
        self.materials = materials
        self.size = rng.uniform(4, 10)
        self.kind = rng.option("outline", *OUTLINES)
        self.outline, self.centre = outer_region(rng, self.kind, self.size)
        # In a void without ends, the flux has no finite variance.
        self.may_be_void = np.isfinite(self.outline.bounding_box.width[2]) and rng.random() < 0.4
        self.has_void = False
        self.ball = openmc.Sphere(*self.centre, 0.3 * self.size)
        self.core = openmc.Cell(name="core", fill=materials[0], region=-self.ball)
        root = self.universe(self.centre, self.size, 2, self.outline & +self.ball)
        root.add_cell(self.core)
        self.geometry = openmc.Geometry(root)
        self.geometry.determine_paths(instances_only=True)
        self.countable = self.countable_cells()
        self.distribute_materials()

    def regions(self, centre, size, cuts):
        rng = self.rng
        surface = cutting_surface(rng, centre, size)
        parts = [-surface, +surface]
        for _ in range(cuts - 1):
            part, surface = parts.pop(rng.randrange(len(parts))), cutting_surface(rng, centre, size)
            parts += [part & -surface, part & +surface]
        rng.shuffle(parts)
        if len(parts) > 2 and rng.wants("region: union", 0.4):
            parts.append(parts.pop() | parts.pop())
        if rng.wants("region: complement", 0.3):
            parts[0] = openmc.Complement(openmc.Union(parts[1:]))
        return parts

    def universe(self, centre, size, depth, within=None):
        cuts = self.rng.randint(1, 3) if depth else self.rng.randint(1, 2)
        regions = self.regions(centre, size, cuts)
        cells = [openmc.Cell(region=part if within is None else within & part) for part in regions]
        for cell in cells:
            self.fill(cell, centre, size, depth)
        return openmc.Universe(cells=cells)

    def fill(self, cell, centre, size, depth):
        rng = self.rng
        if depth == 0 or rng.random() > 0.22 * depth:
            is_void = self.may_be_void and rng.wants("fill: void", 0.2)
            self.has_void |= is_void
            cell.fill = None if is_void else rng.choice(self.materials)
            return
        if rng.wants("fill: translated", 0.6):
            cell.translation, centre = rng.near(centre, 0.2 * size), ORIGIN
        kind = rng.option("fill", "universe", "rectangular lattice", "hexagonal lattice")
        if kind == "universe":
            cell.fill = self.universe(centre, size, depth - 1)
        else:
            cell.fill = self.lattice(kind, centre, size, depth - 1)
        if kind == "universe" and centre == ORIGIN and rng.wants("fill: rotated", 0.8):
            cell.rotation = rng.choice([rng.numbers(3, -180, 180), [0, 0, 90], [0, 0, 30]])

    def lattice(self, kind, centre, size, depth):
        rng = self.rng
        axes = int(rng.option(kind, "2-D", "3-D")[0])
        pitch = rng.numbers(axes, 0.35 * size, 0.6 * size)
        kinds = [self.universe(ORIGIN, pitch[0] / 2, depth) for _ in range(rng.randint(1, 3))]
        if kind == "rectangular lattice":
            lattice = openmc.RectLattice()
            shape = [rng.randint(1, 4) for _ in range(axes)]
            lattice.pitch = pitch
            lattice.lower_left = [centre[i] - shape[i] * pitch[i] / 2 for i in range(axes)]
            lattice.universes = np.reshape(rng.choices(kinds, k=math.prod(shape)), shape[::-1])
        else:
            lattice = openmc.HexLattice()
            lattice.orientation = rng.option("hexagonal orientation", "x", "y")
            lattice.center, lattice.pitch = centre[:axes], pitch[: axes - 1]
            rings = range(rng.randint(0, 2), -1, -1)
            layers = [
                [rng.choices(kinds, k=max(1, 6 * ring)) for ring in rings]
                for _ in range(rng.randint(1, 3))
            ]
            lattice.universes = layers if axes == 3 else layers[0]
        if rng.wants("lattice: outer universe of several cells", 0.4):
            lattice.outer = self.universe(ORIGIN, pitch[0] / 2, 0)
        else:
            lattice.outer = openmc.Universe(cells=[openmc.Cell(fill=rng.choice(self.materials))])
        return lattice

    def countable_cells(self):
        """Those with several instances. OpenMC does not count instances in an outer universe."""
        cells = self.geometry.get_all_cells().values()
        return [cell for cell in cells if (cell._num_instances or 0) > 1]

    def distribute_materials(self):
        for cell in self.countable:
            if cell.fill_type == "material" and self.rng.wants("fill: distributed materials", 0.2):
                cell.fill = self.rng.choices(self.materials, k=cell.num_instances)
                # OpenMC cannot load distributed materials that each bring their own temperature.
                if self.materials[0].temperature:
                    cell.temperature = 600.0
