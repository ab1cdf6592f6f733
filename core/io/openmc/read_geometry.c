/* Cells, the universes that they make up, and how those nest. */
#include "core/base/exact_math.h"
#include "core/io/openmc/xml.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Universes ---- */

static int compare_ints(const void *first, const void *second)
{
    int a = *(const int *)first;
    int b = *(const int *)second;
    return (a > b) - (a < b);
}

/* A universe exists because cells name it. */
static mote_status index_universes(reader *in)
{
    id_map *map = &in->universes;
    *map = (id_map){.noun = "universe"};
    SCRATCH_NEW(in, map->ids, in->cells.count);
    for (int i = 0; i < in->cells.count; i++) {
        MOTE_TRY(xml_int(in, in->cells.nodes[i], "universe", 0, &map->ids[i]));
        in->model->cells[i].universe = map->ids[i];
    }
    qsort(map->ids, (size_t)in->cells.count, sizeof *map->ids, compare_ints);
    for (int i = 0; i < in->cells.count; i++)
        if (map->count == 0 || map->ids[i] != map->ids[map->count - 1])
            map->ids[map->count++] = map->ids[i];
    return id_map_sort(in, map);
}

static mote_status gather_universes(reader *in)
{
    transport_model *model = in->model;
    MOTE_TRY(index_universes(in));
    model->universe_count = in->universes.count;
    MODEL_NEW(in, model->universes, model->universe_count);
    for (int i = 0; i < model->cell_count; i++) {
        model->cells[i].universe = id_map_find(&in->universes, model->cells[i].universe);
        model->universes[model->cells[i].universe].cell_count++;
    }
    for (int i = 0; i < model->universe_count; i++) {
        model_universe *universe = &model->universes[i];
        universe->id = in->universes.ids[i];
        MODEL_NEW(in, universe->cells, universe->cell_count);
        universe->cell_count = 0;
    }
    for (int i = 0; i < model->cell_count; i++) {
        model_universe *universe = &model->universes[model->cells[i].universe];
        universe->cells[universe->cell_count++] = i;
    }
    return MOTE_OK;
}

/* ---- Cells ---- */

/* The fill turns about x, then y, then z; the matrix takes a point the other way, into the fill. */
static void rotation_from_degrees(const double angles[3], double matrix[9])
{
    double s[3];
    double c[3];
    for (int axis = 0; axis < 3; axis++) {
        s[axis] = exact_sin_turns(-angles[axis] / 360);
        c[axis] = exact_cos_turns(-angles[axis] / 360);
    }
    const double rows[3][3] = {
        {c[2] * c[1], c[2] * s[1] * s[0] - s[2] * c[0], c[2] * s[1] * c[0] + s[2] * s[0]},
        {s[2] * c[1], s[2] * s[1] * s[0] + c[2] * c[0], s[2] * s[1] * c[0] - c[2] * s[0]},
        {-s[1], c[1] * s[0], c[1] * c[0]}};
    memcpy(matrix, rows, sizeof rows);
}

static bool is_orthonormal(const double matrix[9])
{
    for (int i = 0; i < 9; i += 3)
        for (int j = i; j < 9; j += 3) {
            double dot = matrix[i] * matrix[j] + matrix[i + 1] * matrix[j + 1] +
                         matrix[i + 2] * matrix[j + 2];
            if (fabs(dot - (i == j)) > 1e-3)
                return false;
        }
    return true;
}

static mote_status read_placement(reader *in, const xmlNode *node, model_cell *cell)
{
    cell->is_translated = xml_text(node, "translation") != NULL;
    cell->is_rotated = xml_text(node, "rotation") != NULL;
    cell->rotation[0] = cell->rotation[4] = cell->rotation[8] = 1;
    if ((cell->is_translated || cell->is_rotated) && cell->fill_kind == FILL_MATERIAL)
        return XML_BAD(in, node, NULL, "holds a material, so it cannot be translated or rotated");
    MOTE_TRY(xml_doubles(in, node, "translation", 3, cell->translation));
    if (!cell->is_rotated)
        return MOTE_OK;
    number_list rotation;
    MOTE_TRY(xml_numbers(in, node, "rotation", &rotation));
    if (rotation.count == 3)
        rotation_from_degrees(rotation.values, cell->rotation);
    else if (rotation.count == 9 && is_orthonormal(rotation.values))
        memcpy(cell->rotation, rotation.values, sizeof cell->rotation);
    else
        return XML_BAD(in, node, "rotation",
                       "needs three angles or an orthonormal 3 x 3 matrix as its rotation");
    return MOTE_OK;
}

static mote_status read_cell_materials(reader *in, const xmlNode *node, model_cell *cell)
{
    word_list list;
    MOTE_TRY(xml_words(in, node, "material", &list));
    if (list.count == 0)
        return XML_BAD(in, node, "material", "has an empty material; write \"void\" for none");
    cell->fill = NONE;
    cell->medium_count = list.count;
    MODEL_NEW(in, cell->media, list.count);
    for (int i = 0; i < list.count; i++)
        if (word_position("void", list.words[i]) != NONE)
            cell->media[i] = NONE;
        else
            MOTE_TRY(
                xml_resolve(in, node, "material", list.words[i], &in->materials, &cell->media[i]));
    return MOTE_OK;
}

static mote_status read_fill(reader *in, const xmlNode *node, model_cell *cell)
{
    bool has_material = xml_text(node, "material") != NULL;
    if (has_material == (xml_text(node, "fill") != NULL))
        return XML_BAD(in, node, NULL, "needs either a material or a fill");
    if (has_material)
        return read_cell_materials(in, node, cell);
    if (xml_text(node, "temperature") || xml_text(node, "density"))
        return XML_BAD(in, node, NULL, "has a temperature or a density, but no material");
    int id = 0;
    MOTE_TRY(xml_int(in, node, "fill", 0, &id));
    int universe = id_map_find(&in->universes, id);
    int lattice = id_map_find(&in->lattices, id);
    if (universe == NONE && lattice == NONE)
        return XML_BAD(in, node, "fill", "uses universe or lattice %d, which is not defined", id);
    if (universe != NONE && lattice != NONE)
        return XML_BAD(in, node, "fill", "is filled with %d, the id of a universe and of a lattice",
                       id);
    cell->fill_kind = universe != NONE ? FILL_UNIVERSE : FILL_LATTICE;
    cell->fill = universe != NONE ? universe : lattice;
    return MOTE_OK;
}

static mote_status read_cell(reader *in, int index)
{
    const xmlNode *node = in->cells.nodes[index];
    model_cell *cell = &in->model->cells[index];
    cell->id = in->cells.ids[index];
    MOTE_TRY(xml_allow(in, node,
                       "id name universe material fill region temperature density translation "
                       "rotation volume"));
    MOTE_TRY(xml_name(in, node, &cell->name));
    MOTE_TRY(read_region(in, node, cell));
    MOTE_TRY(read_fill(in, node, cell));
    return read_placement(in, node, cell);
}

/* ---- Nesting ---- */

/* Universes and lattices as the vertices of one graph: lattice n follows the last universe. */
typedef struct {
    reader *in;
    enum { UNSEEN, ENTERED, LEFT } * state;
    bool *is_used;
    int *height;   /* in universes */
    int *finished; /* each vertex after all that it holds */
    int finished_count;
} nesting;

static int tile_count(const model_lattice *lattice)
{
    return lattice->size[0] * lattice->size[1] * lattice->size[2];
}

/* A lattice's last edge leads to its outer universe. */
static int edge_count(const transport_model *model, int vertex)
{
    if (vertex < model->universe_count)
        return model->universes[vertex].cell_count;
    return tile_count(&model->lattices[vertex - model->universe_count]) + 1;
}

static int edge_target(const transport_model *model, int vertex, int edge)
{
    if (vertex < model->universe_count) {
        const model_cell *cell = &model->cells[model->universes[vertex].cells[edge]];
        return cell->fill + (cell->fill_kind == FILL_LATTICE ? model->universe_count : 0);
    }
    const model_lattice *lattice = &model->lattices[vertex - model->universe_count];
    return edge < tile_count(lattice) ? lattice->universes[edge] : lattice->outer;
}

static const xmlNode *edge_node(const reader *in, int vertex, int edge)
{
    const transport_model *model = in->model;
    if (vertex < model->universe_count)
        return in->cells.nodes[model->universes[vertex].cells[edge]];
    return in->lattices.nodes[vertex - model->universe_count];
}

static mote_status report_cycle(reader *in, const xmlNode *node, int vertex)
{
    int lattice = vertex - in->model->universe_count;
    return XML_BAD(in, node, NULL, "makes %s %d contain itself",
                   lattice < 0 ? "universe" : "lattice",
                   lattice < 0 ? in->universes.ids[vertex] : in->lattices.ids[lattice]);
}

/* `depth` counts the universes above the vertex. */
static mote_status visit(nesting *graph, int vertex, int depth)
{
    const transport_model *model = graph->in->model;
    int level = vertex < model->universe_count;
    graph->state[vertex] = ENTERED;
    graph->height[vertex] = level;
    for (int edge = 0; edge < edge_count(model, vertex); edge++) {
        int target = edge_target(model, vertex, edge);
        if (target == NONE)
            continue;
        const xmlNode *node = edge_node(graph->in, vertex, edge);
        graph->is_used[target] = true;
        if (graph->state[target] == ENTERED)
            return report_cycle(graph->in, node, target);
        if (graph->state[target] == UNSEEN && depth + level < MAX_NESTING)
            MOTE_TRY(visit(graph, target, depth + level));
        if (graph->state[target] == UNSEEN || depth + level + graph->height[target] > MAX_NESTING)
            return XML_REFUSE(graph->in, node, NULL, "nests universes more than %d deep",
                              MAX_NESTING);
        if (graph->height[vertex] < level + graph->height[target])
            graph->height[vertex] = level + graph->height[target];
    }
    graph->state[vertex] = LEFT;
    graph->finished[graph->finished_count++] = vertex;
    return MOTE_OK;
}

static mote_status find_root(const nesting *graph)
{
    reader *in = graph->in;
    transport_model *model = in->model;
    model->root = NONE;
    for (int i = 0; i < model->universe_count; i++) {
        if (graph->is_used[i])
            continue;
        if (model->root != NONE)
            return XML_BAD(in, edge_node(in, i, 0), NULL,
                           "is in universe %d, which nothing holds; neither does anything hold "
                           "universe %d, and only one can be the root",
                           model->universes[i].id, model->universes[model->root].id);
        model->root = i;
    }
    if (model->root == NONE)
        return XML_BAD(in, in->geometry_node, NULL, "has no root: every universe fills something");
    return MOTE_OK;
}

static mote_status count_instances(const nesting *graph)
{
    transport_model *model = graph->in->model;
    int64_t *counts = NULL;
    SCRATCH_NEW(graph->in, counts, graph->finished_count);
    counts[model->root] = 1;
    for (int i = graph->finished_count - 1; i >= 0; i--) {
        int vertex = graph->finished[i];
        bool is_lattice = vertex >= model->universe_count;
        if (counts[vertex] > INT32_MAX)
            counts[vertex] = INT32_MAX;
        if (!is_lattice)
            model->universes[vertex].instance_count = (int)counts[vertex];
        for (int edge = 0; edge < edge_count(model, vertex) - is_lattice; edge++)
            if (edge_target(model, vertex, edge) != NONE)
                counts[edge_target(model, vertex, edge)] += counts[vertex];
    }
    return MOTE_OK;
}

static mote_status check_nesting(reader *in)
{
    int vertices = in->model->universe_count + in->model->lattice_count;
    nesting graph = {.in = in};
    SCRATCH_NEW(in, graph.state, vertices);
    SCRATCH_NEW(in, graph.is_used, vertices);
    SCRATCH_NEW(in, graph.height, vertices);
    SCRATCH_NEW(in, graph.finished, vertices);
    for (int vertex = 0; vertex < vertices; vertex++)
        if (graph.state[vertex] == UNSEEN)
            MOTE_TRY(visit(&graph, vertex, 0));
    MOTE_TRY(find_root(&graph));
    return count_instances(&graph);
}

mote_status read_geometry(reader *in)
{
    transport_model *model = in->model;
    MOTE_TRY(xml_allow(in, in->geometry_node, "surface cell lattice hex_lattice"));
    MOTE_TRY(read_surfaces(in));
    MOTE_TRY(xml_index(in, in->geometry_node, "cell", "cell", &in->cells));
    if (in->cells.count == 0)
        return XML_BAD(in, in->geometry_node, NULL, "has no cells");
    model->cell_count = in->cells.count;
    MODEL_NEW(in, model->cells, model->cell_count);
    MOTE_TRY(gather_universes(in));
    MOTE_TRY(read_lattices(in));
    for (int i = 0; i < model->cell_count; i++)
        MOTE_TRY(read_cell(in, i));
    MOTE_TRY(check_nesting(in));
    for (int i = 0; i < model->cell_count; i++) {
        const model_cell *cell = &model->cells[i];
        int instances = model->universes[cell->universe].instance_count;
        if (cell->medium_count > 1 && cell->medium_count != instances)
            return XML_BAD(in, in->cells.nodes[i], "material",
                           "lists %d materials for %d instances", cell->medium_count, instances);
    }
    return MOTE_OK;
}
