/* A file lists a lattice's layers from the bottom up, and draws each as seen from above. */
#include "core/io/openmc/xml.h"

#include <stdlib.h>

static mote_status read_tiles(reader *in, const xmlNode *node, double expected, int **listed)
{
    int count = 0;
    MOTE_TRY(xml_references(in, node, "universes", &in->universes, &count, listed));
    if (count != expected)
        return XML_BAD(in, node, "universes", "has %.0f tiles, but lists %d universes", expected,
                       count);
    return MOTE_OK;
}

static mote_status read_dimension(reader *in, const xmlNode *node, model_lattice *lattice)
{
    word_list sizes;
    MOTE_TRY(xml_words(in, node, "dimension", &sizes));
    lattice->is_3d = sizes.count == 3;
    lattice->size[2] = 1;
    bool is_valid = sizes.count == 2 || sizes.count == 3;
    for (int axis = 0; is_valid && axis < sizes.count; axis++)
        is_valid = parse_int(sizes.words[axis], &lattice->size[axis]) && lattice->size[axis] > 0;
    return is_valid ? MOTE_OK
                    : XML_BAD(in, node, "dimension", "needs 2 or 3 positive whole dimensions");
}

static mote_status read_rectangular(reader *in, const xmlNode *node, model_lattice *lattice)
{
    MOTE_TRY(xml_allow(in, node, "id name type dimension lower_left pitch outer universes"));
    MOTE_TRY(xml_require(in, node, "dimension lower_left pitch universes"));
    MOTE_TRY(read_dimension(in, node, lattice));
    MOTE_TRY(xml_doubles(in, node, "lower_left", 2 + lattice->is_3d, lattice->origin));
    MOTE_TRY(xml_doubles(in, node, "pitch", 2 + lattice->is_3d, lattice->pitch));
    const int *size = lattice->size;
    int *listed = NULL;
    MOTE_TRY(read_tiles(in, node, (double)size[0] * size[1] * size[2], &listed));
    MODEL_NEW(in, lattice->universes, size[0] * size[1] * size[2]);
    for (int k = 0; k < size[2]; k++)
        for (int j = size[1] - 1; j >= 0; j--)
            for (int i = 0; i < size[0]; i++)
                lattice->universes[(k * size[1] + j) * size[0] + i] = *listed++;
    return MOTE_OK;
}

/* Fills one layer, row by row from the top, and returns the rest of the list. Tile (a, b) lies in
 * row b of a LATTICE_HEX_X and in row 2 b + a of a LATTICE_HEX_Y. */
static const int *fill_hexagon(const model_lattice *lattice, const int *listed, int *layer)
{
    int reach = lattice->size[0] / 2;
    bool is_staggered = lattice->shape == LATTICE_HEX_Y;
    int top = is_staggered ? 2 * reach : reach;
    for (int row = top; row >= -top; row--)
        for (int a = -reach; a <= reach; a++) {
            if (is_staggered && (row - a) % 2 != 0)
                continue;
            int b = is_staggered ? (row - a) / 2 : row;
            if (abs(b) <= reach && abs(a + b) <= reach)
                layer[(b + reach) * lattice->size[0] + a + reach] = *listed++;
        }
    return listed;
}

static mote_status read_hexagonal(reader *in, const xmlNode *node, model_lattice *lattice)
{
    MOTE_TRY(
        xml_allow(in, node, "id name n_rings n_axial orientation center pitch outer universes"));
    MOTE_TRY(xml_require(in, node, "n_rings center pitch universes"));
    int rings = 0;
    int layers = 1;
    int orientation = 0;
    MOTE_TRY(xml_int(in, node, "n_rings", 1, &rings));
    MOTE_TRY(xml_int(in, node, "n_axial", 1, &layers));
    MOTE_TRY(xml_choice(in, node, "orientation", "y x", &orientation));
    lattice->shape = orientation ? LATTICE_HEX_X : LATTICE_HEX_Y;
    lattice->is_3d = xml_text(node, "n_axial") != NULL;
    MOTE_TRY(xml_doubles(in, node, "center", 2 + lattice->is_3d, lattice->origin));
    MOTE_TRY(xml_doubles(in, node, "pitch", 1 + lattice->is_3d, &lattice->pitch[1]));
    lattice->pitch[0] = lattice->pitch[1];
    int *listed = NULL;
    MOTE_TRY(read_tiles(in, node, (3.0 * rings * (rings - 1) + 1) * layers, &listed));
    lattice->size[0] = lattice->size[1] = 2 * rings - 1;
    lattice->size[2] = layers;
    size_t layer_size = (size_t)lattice->size[0] * (size_t)lattice->size[1];
    MODEL_NEW(in, lattice->universes, layer_size * (size_t)layers);
    for (size_t i = 0; i < layer_size * (size_t)layers; i++)
        lattice->universes[i] = NONE;
    const int *rest = listed;
    for (int k = 0; k < layers; k++)
        rest = fill_hexagon(lattice, rest, lattice->universes + (size_t)k * layer_size);
    return MOTE_OK;
}

mote_status read_lattices(reader *in)
{
    transport_model *model = in->model;
    MOTE_TRY(xml_index(in, in->geometry_node, "lattice hex_lattice", "lattice", &in->lattices));
    model->lattice_count = in->lattices.count;
    MODEL_NEW(in, model->lattices, model->lattice_count);
    for (int i = 0; i < model->lattice_count; i++) {
        const xmlNode *node = in->lattices.nodes[i];
        model_lattice *lattice = &model->lattices[i];
        lattice->id = in->lattices.ids[i];
        lattice->outer = NONE;
        MOTE_TRY(xml_name(in, node, &lattice->name));
        MOTE_TRY(xml_is(node, "lattice") ? read_rectangular(in, node, lattice)
                                         : read_hexagonal(in, node, lattice));
        MOTE_TRY(xml_reference(in, node, "outer", &in->universes, &lattice->outer));
        for (int axis = 0; axis < 2 + lattice->is_3d; axis++)
            if (lattice->pitch[axis] <= 0)
                return XML_BAD(in, node, "pitch", "has a pitch that is not positive");
    }
    return MOTE_OK;
}
