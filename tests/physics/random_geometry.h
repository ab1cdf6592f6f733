/* Seeded random geometries. Each universe is cut up by surfaces, so it has no gap and no overlap.
 */
#ifndef MOTE_TESTS_PHYSICS_RANDOM_GEOMETRY_H
#define MOTE_TESTS_PHYSICS_RANDOM_GEOMETRY_H

#include "tests/physics/model_files.h"

#include <random>

class RandomGeometry
{
  public:
    static constexpr double half_width = 10;
    static constexpr int material_count = 3;

    /* Fills a cube about the origin, whose sides have the given boundary condition. */
    RandomGeometry(unsigned seed, const char *boundary) : engine(seed)
    {
        xml = box_surfaces(1, {-10, 10, -10, 10, -10, 10}, boundary);
        add_universe(0, half_width, 2, box_region(1));
    }

    /* The standard library's distributions differ between implementations; its engines do not. */
    double between(double low, double high)
    {
        return low + (high - low) * (static_cast<double>(engine()) + 0.5) * 0x1p-32;
    }

    std::string xml;
    std::vector<int> counted_cells; /* those of material, but for a lattice's outer universe */

  private:
    int below(int count)
    {
        return static_cast<int>(engine() % count);
    }

    Numbers numbers(int count, double low, double high)
    {
        Numbers values(count);
        for (double &value : values)
            value = between(low, high);
        return values;
    }

    int add_surface(double size)
    {
        const char axis = static_cast<char>('x' + below(3));
        const Numbers at = numbers(3, -0.3 * size, 0.3 * size), shape = numbers(6, 0.3, 0.8);
        const double radius = shape[0] * size;
        const std::pair<std::string, Numbers> kinds[] = {
            {text("%c-plane", axis), {at[0]}},
            {"plane", {shape[0] - 0.5, shape[1] - 0.5, shape[2], at[0]}},
            {text("%c-cylinder", axis), {at[0], at[1], radius}},
            {"sphere", {at[0], at[1], at[2], radius}},
            {text("%c-cone", axis), {at[0], at[1], at[2], 2 * shape[0]}},
            {"quadric",
             {1, 2 * shape[1], 4 * shape[2] - 2, shape[3], -shape[4], shape[5] - 0.5, at[0], at[1],
              at[2], -radius * radius}},
            {text("%c-torus", axis),
             {at[0], at[1], at[2], radius, shape[1] * radius, shape[2] * radius}}};
        const auto &[type, coefficients] = kinds[below(7)];
        xml += surface(++last_id, type.c_str(), coefficients);
        return last_id;
    }

    std::vector<std::string> cut_up_space(double size)
    {
        std::vector<std::string> parts = {""};
        for (int cuts = 1 + below(4); cuts > 0; cuts--) {
            const int cut = add_surface(size), part = below(static_cast<int>(parts.size()));
            parts.push_back(parts[part] + text(" -%d", cut));
            parts[part] += text(" %d", cut);
        }
        if (parts.size() > 2 && below(2)) {
            parts[1] = "((" + parts[1] + ") | (" + parts.back() + "))";
            parts.pop_back();
        }
        if (below(3) == 0) {
            parts[0] = "";
            for (size_t other = 1; other < parts.size(); other++)
                parts[0] += " ~(" + parts[other] + ")";
        }
        return parts;
    }

    int add_universe(int id, double size, int depth, const std::string &within = "")
    {
        for (const std::string &part : cut_up_space(size)) {
            const int cell_id = ++last_id, kind = depth > 0 ? below(5) : 4;
            if (kind > 2) {
                xml += cell(cell_id, below(material_count + 1), within + part, id);
                counted_cells.push_back(cell_id);
                continue;
            }
            std::string moves;
            if (below(2))
                moves += " translation='" + text(numbers(3, -0.3 * size, 0.3 * size)) + "'";
            if (kind == 0 && below(3))
                moves += " rotation='" + text(numbers(3, -180, 180)) + "'";
            const int fill = kind == 0 ? add_universe(++last_id, size, depth - 1)
                                       : add_lattice(kind == 2, size, depth - 1);
            xml += filled_cell(cell_id, fill, within + part, id, moves);
        }
        return id;
    }

    int add_lattice(bool is_hexagonal, double size, int depth)
    {
        const int id = ++last_id, axes = 2 + below(2), rings = 1 + below(3);
        const int counts[] = {1 + below(4), 1 + below(4), axes == 3 ? 1 + below(3) : 1};
        const Numbers pitch = numbers(axes - is_hexagonal, 0.3 * size, 0.6 * size);
        const size_t counted = counted_cells.size();
        const int outer = add_universe(++last_id, pitch[0] / 2, 0);
        counted_cells.resize(counted);
        int kinds[2] = {};
        std::string members;
        const int tiles = is_hexagonal ? 3 * rings * (rings - 1) + 1 : counts[0] * counts[1];
        for (int tile = 0; tile < tiles * counts[2]; tile++) {
            const int kind = below(2);
            if (!kinds[kind])
                kinds[kind] = add_universe(++last_id, pitch[0] / 2, kind ? 0 : depth);
            members += text("%d ", kinds[kind]);
        }
        const std::string origin = text(numbers(axes, is_hexagonal ? -1 : -size, 0));
        if (is_hexagonal)
            xml += text("<hex_lattice n_rings='%d' orientation='%c' center='%s' ", rings,
                        'x' + below(2), origin.c_str()) +
                   (axes == 3 ? text("n_axial='%d' ", counts[2]) : "");
        else
            xml += text("<lattice dimension='%s' lower_left='%s' ",
                        text(Numbers(counts, counts + axes)).c_str(), origin.c_str());
        xml += text("id='%d' pitch='%s' outer='%d' universes='%s'/>\n", id, text(pitch).c_str(),
                    outer, members.c_str());
        return id;
    }

    std::mt19937 engine;
    int last_id = 10;
};

#endif
