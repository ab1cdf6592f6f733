"""Random surfaces that cut a region, and the outer boundaries of a model."""

import math

import openmc

OUTLINES = ["box", "box", "box", "sphere", "cylinder", "hexagon", "endless in z", "periodic wedge"]
AXIAL = [f"{axis}-{shape}" for shape in ("plane", "cylinder", "cone", "torus") for axis in "xyz"]


def cutting_surface(rng, centre, size):
    kind = rng.option("surface", *AXIAL, "plane", "sphere", "sphere", "quadric")
    x, y, z = point = rng.near(centre, 0.3 * size)
    radius = rng.uniform(0.3, 0.7) * size
    if kind == "plane":
        normal = [rng.uniform(0.5, 2) * part for part in rng.direction()]
        return openmc.Plane(*normal, sum(a * b for a, b in zip(normal, point, strict=True)))
    if kind == "sphere":
        return openmc.Sphere(x, y, z, radius)
    if kind == "quadric":
        squares = [*rng.numbers(2, 0.5, 2), rng.uniform(-1, 2)]
        centred = openmc.Quadric(*squares, *rng.numbers(3, -0.5, 0.5), k=-(radius**2))
        return centred.translate(point)
    axis, shape = "xyz".index(kind[0]), kind[2:]
    make = getattr(openmc, kind[0].upper() + shape.title())
    if shape == "plane":
        return make(point[axis])
    if shape == "cylinder":
        return make(*point[:axis], *point[axis + 1 :], radius)
    if shape == "cone":
        return make(x, y, z, rng.uniform(0.2, 2))
    return make(x, y, z, radius, *(radius * part for part in rng.numbers(2, 0.3, 0.8)))


def close(rng, surface):
    kinds = ["vacuum", "vacuum", "reflective", "white"]
    surface.boundary_type = rng.option("boundary", *kinds)
    if surface.boundary_type != "vacuum" and rng.wants("boundary: albedo", 0.3):
        surface.albedo = rng.uniform(0.3, 0.9)
    return surface


def join(first, second):
    first.boundary_type = second.boundary_type = "periodic"
    first.periodic_surface = second


def slab(rng, axis, centre, size):
    make = [openmc.XPlane, openmc.YPlane, openmc.ZPlane][axis]
    low, high = (make(centre[axis] + side * size * rng.uniform(0.7, 1)) for side in (-1, 1))
    if rng.wants("boundary: periodic by translation", 0.2):
        join(low, high)
        return +low & -high
    return +close(rng, low) & -close(rng, high)


def wedge(rng, size):
    """Returns the region, and a point well inside it."""
    angle = math.radians(rng.choice([60, 90, 120]))
    first = openmc.YPlane(0)
    is_square = math.isclose(angle, math.pi / 2)
    second = openmc.XPlane(0) if is_square else openmc.Plane(math.sin(angle), -math.cos(angle))
    join(first, second)
    rim = close(rng, openmc.ZCylinder(r=1.8 * size))
    centre = [size * math.cos(angle / 2), size * math.sin(angle / 2), 0]
    return +first & +second & -rim & slab(rng, 2, centre, size), centre


def outer_region(rng, shape, size):
    """Returns the region, and the centre of a ball of half the size that lies inside it."""
    if shape == "periodic wedge":
        return wedge(rng, size)
    centre = rng.near([0, 0, 0], 300 if rng.wants("outline: far from the origin", 0.15) else 3)
    if shape == "sphere":
        return -close(rng, openmc.Sphere(*centre, size)), centre
    if shape == "cylinder":
        sides = -close(rng, openmc.ZCylinder(*centre[:2], size))
    elif shape == "hexagon":
        kind = rng.option("hexagon's sides", "vacuum", "reflective", "periodic")
        sides = -openmc.model.HexagonalPrism(size, rng.choice("xy"), centre[:2], kind)
    else:
        sides = slab(rng, 0, centre, size) & slab(rng, 1, centre, size)
    return sides if shape == "endless in z" else sides & slab(rng, 2, centre, size), centre
