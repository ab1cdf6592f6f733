/* How large a model is and how fine its details are, which set the precision that it needs. */
#include "core/transport/compile/graph.h"

#include <math.h>

/* A plane or radius past 100 m is likely a stand-in for infinity. If a particle does get there,
 * its own coordinates widen its band. */
#define REMOTE 1e4
#define SMALLEST_EXTENT 1e-3

/* Surfaces nearer than this, relative to their size, were meant to coincide. */
#define COINCIDENT 0x1p-27

/* Comparing a larger cell's surfaces would pair up the unrelated bodies that it surrounds. */
enum { MAX_COMPARED_TERMS = 64 };

static double largest_of(const double values[3])
{
    return fmax(fabs(values[0]), fmax(fabs(values[1]), fabs(values[2])));
}

static double reach_of(const shape *surface)
{
    switch (surface->kind) {
    case NODE_PLANE:
        return fabs(surface->constant);
    case NODE_ROUND:
        return largest_of(surface->vector) + sqrt(surface->constant);
    default:
        return largest_of(surface->vector) + largest_of(surface->radii);
    }
}

static double lattice_reach(const model_lattice *lattice)
{
    double reach = 0.0;
    for (int axis = 0; axis < (lattice->is_3d ? 3 : 2); axis++) {
        double origin = lattice->origin[axis];
        double width = lattice->size[axis] * lattice->pitch[axis];
        double own = fmax(fmax(fabs(origin), fabs(origin + width)), width);
        reach = own < REMOTE ? fmax(reach, own) : reach;
    }
    return reach;
}

static double measure_extent(const graph_compiler *compiler)
{
    const transport_model *model = compiler->model;
    double extent = SMALLEST_EXTENT;
    for (int i = 0; i < model->surface_count; i++) {
        const shape *surface = &compiler->regions.shapes[i];
        extent = fmax(extent, reach_of(surface) < REMOTE ? reach_of(surface) : 0.0);
        if (surface->kind != NODE_PLANE)
            extent = fmax(extent, largest_of(surface->vector));
    }
    for (int i = 0; i < model->cell_count; i++)
        if (model->cells[i].is_translated)
            extent = fmax(extent, largest_of(model->cells[i].translation));
    for (int i = 0; i < model->lattice_count; i++)
        extent = fmax(extent, lattice_reach(&model->lattices[i]));
    return extent;
}

static bool varies_along(const graph_compiler *compiler, int axis)
{
    const transport_model *model = compiler->model;
    bool varies = false;
    for (int i = 0; i < model->surface_count; i++)
        varies |= shape_depends_on(&compiler->regions.shapes[i], axis);
    for (int i = 0; i < model->lattice_count; i++)
        varies |= axis < 2 || model->lattices[i].is_3d;
    for (int i = 0; i < model->cell_count; i++)
        varies |= model->cells[i].is_rotated && fabs(model->cells[i].rotation[4 * axis]) != 1.0;
    return varies;
}

static void note_detail(compiled_geometry *geometry, double thickness, double reach)
{
    double fraction = thickness / fmax(reach, geometry->params.extent);
    if (fraction > COINCIDENT)
        geometry->finest_detail = fmin(geometry->finest_detail, fraction);
}

static void note_cell_details(graph_compiler *compiler, int index)
{
    const model_cell *cell = &compiler->model->cells[index];
    const box *bounds = &compiler->regions.cell_bounds[index];
    for (int axis = 0; axis < 3; axis++)
        if (isfinite(bounds->upper[axis] - bounds->lower[axis]))
            note_detail(compiler->result, bounds->upper[axis] - bounds->lower[axis],
                        fabs(bounds->upper[axis]));
    for (int i = 0; i < cell->term_count && cell->term_count <= MAX_COMPARED_TERMS; i++)
        for (int j = 0; j < i && cell->region[i].kind <= REGION_ABOVE; j++) {
            if (cell->region[j].kind > REGION_ABOVE)
                continue;
            const shape *a = &compiler->regions.shapes[cell->region[i].value];
            const shape *b = &compiler->regions.shapes[cell->region[j].value];
            note_detail(compiler->result, layer_between(a, b), reach_of(a));
        }
}

static void note_mesh_details(compiled_geometry *geometry, const model_mesh *mesh)
{
    bool is_curved = mesh->kind == MESH_CYLINDRICAL || mesh->kind == MESH_SPHERICAL;
    for (int axis = 0; axis < (is_curved ? 1 : mesh->dimensions); axis++)
        for (int i = 0; i < mesh->size[axis]; i++)
            note_detail(geometry, mesh->edges[axis][i + 1] - mesh->edges[axis][i],
                        fabs(mesh->edges[axis][i]));
}

void measure_scales(graph_compiler *compiler)
{
    const transport_model *model = compiler->model;
    compiled_geometry *geometry = compiler->result;
    geometry->params.extent = (float)measure_extent(compiler);
    for (int axis = 0; axis < 3; axis++)
        geometry->params.axis_weights[axis] = varies_along(compiler, axis) ? 1.0f : 0.0f;
    geometry->finest_detail = 1.0;
    for (int i = 0; i < model->cell_count; i++)
        note_cell_details(compiler, i);
    for (int i = 0; i < model->lattice_count; i++)
        for (int axis = 0; axis < (model->lattices[i].is_3d ? 3 : 2); axis++)
            note_detail(geometry, model->lattices[i].pitch[axis], 0.0);
    for (int i = 0; i < model->mesh_count; i++)
        note_mesh_details(geometry, &model->meshes[i]);
}
