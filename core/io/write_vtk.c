/* One dataset as a VTK XML file, with its arrays appended as they lie in memory. */
#include "core/io/write.h"
#include "core/io/write_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* With a recent expat, ParaView 5.11 parses one more block of 4096 bytes after the XML has ended,
 * and fails unless that block is blank. */
enum { BLANKS_BEFORE_DATA = 2 * 4096 };

/* The dataset is walked twice, so that offsets and bytes cannot fall out of step. */
typedef struct vtk_walk {
    FILE *stream;
    bool appending; /* false while the XML is written, true for the bytes after it */
    uint64_t offset;
    bool compresses, has_failed;
} vtk_walk;

static void put_markup(const vtk_walk *walk, const char *markup)
{
    if (!walk->appending)
        fputs(markup, walk->stream);
}

static void put_attribute(FILE *stream, const char *name, const char *text)
{
    fprintf(stream, " %s=\"", name);
    put_xml_text(stream, text);
    fputc('"', stream);
}

static uint64_t byte_count(const mote_array *array, size_t value_count)
{
    if (array->type != MOTE_TEXT)
        return value_count * mote_value_size(array->type);
    uint64_t bytes = 0;
    for (size_t i = 0; i < value_count; i++)
        bytes += strlen(((const char *const *)array->values)[i]) + 1;
    return bytes;
}

static void append_values(FILE *stream, const mote_array *array, size_t value_count)
{
    uint64_t bytes = byte_count(array, value_count);
    fwrite(&bytes, sizeof bytes, 1, stream);
    if (array->type == MOTE_TEXT) {
        const char *const *texts = array->values;
        for (size_t i = 0; i < value_count; i++)
            fwrite(texts[i], 1, strlen(texts[i]) + 1, stream);
    } else if (bytes > 0) {
        fwrite(array->values, 1, bytes, stream);
    }
}

static void describe_array(FILE *stream, const mote_array *array, size_t tuples, uint64_t offset)
{
    static const char *const types[] = {[MOTE_UINT8] = "UInt8",
                                        [MOTE_INT32] = "Int32",
                                        [MOTE_FLOAT32] = "Float32",
                                        [MOTE_FLOAT64] = "Float64",
                                        [MOTE_TEXT] = "String"};
    const char *element = array->type == MOTE_TEXT ? "Array" : "DataArray";
    fprintf(stream, "<%s type=\"%s\"", element, types[array->type]);
    put_attribute(stream, "Name", array->name);
    fprintf(stream,
            " NumberOfComponents=\"%d\" NumberOfTuples=\"%zu\" format=\"appended\""
            " offset=\"%" PRIu64 "\">",
            array->components, tuples, offset);
    if (array->unit && *array->unit) {
        fputs("<InformationKey name=\"UNITS_LABEL\" location=\"vtkDataArray\">", stream);
        put_xml_text(stream, array->unit);
        fputs("</InformationKey>", stream);
    }
    fprintf(stream, "</%s>\n", element);
}

/* An array of numbers, or one text, as a single zlib block. Returns its size in the file. */
static uint64_t walk_compressed(vtk_walk *walk, const mote_array *array, size_t value_count)
{
    const void *values =
        array->type == MOTE_TEXT ? *(const char *const *)array->values : array->values;
    uint64_t bytes = byte_count(array, value_count);
    uLongf size = compressBound(bytes);
    Bytef *block = malloc(size);
    walk->has_failed |= !block || compress2(block, &size, values, bytes, Z_BEST_SPEED) != Z_OK;
    const uint64_t header[] = {1, bytes, bytes, size};
    if (walk->appending && !walk->has_failed) {
        fwrite(header, sizeof header, 1, walk->stream);
        fwrite(block, 1, size, walk->stream);
    }
    free(block);
    return sizeof header + size;
}

static void walk_array(vtk_walk *walk, const mote_array *array, size_t tuples)
{
    size_t value_count = tuples * (size_t)array->components;
    if (!walk->appending)
        describe_array(walk->stream, array, tuples, walk->offset);
    if (walk->compresses)
        walk->offset += walk_compressed(walk, array, value_count);
    else if (walk->appending)
        append_values(walk->stream, array, value_count);
    else
        walk->offset += sizeof(uint64_t) + byte_count(array, value_count);
}

static void walk_fact(vtk_walk *walk, const char *name, const char *text)
{
    mote_array fact = {.name = name, .type = MOTE_TEXT, .components = 1, .values = &text};
    if (text && *text)
        walk_array(walk, &fact, 1);
}

static void walk_facts(vtk_walk *walk, const mote_dataset *dataset)
{
    put_markup(walk, "<FieldData>\n");
    walk_fact(walk, "mote_format", "1");
    walk_fact(walk, "length_unit", dataset->length_unit);
    for (int i = 0; i < dataset->attribute_count; i++)
        walk_fact(walk, dataset->attributes[i].name, dataset->attributes[i].text);
    put_markup(walk, "</FieldData>\n");
}

static void walk_location(vtk_walk *walk, const mote_dataset *dataset, mote_location location)
{
    static const char *const elements[] = {
        [MOTE_ON_POINTS] = "PointData", [MOTE_ON_CELLS] = "CellData", [MOTE_ON_ROWS] = "RowData"};
    if (!walk->appending) {
        const mote_array *scalars = mote_dataset_shown(dataset, location, 1);
        const mote_array *vectors = mote_dataset_shown(dataset, location, 3);
        fprintf(walk->stream, "<%s", elements[location]);
        if (scalars)
            put_attribute(walk->stream, "Scalars", scalars->name);
        if (vectors)
            put_attribute(walk->stream, "Vectors", vectors->name);
        fputs(">\n", walk->stream);
    }
    for (int i = 0; i < dataset->array_count; i++)
        if (dataset->arrays[i].location == location)
            walk_array(walk, &dataset->arrays[i], mote_dataset_count(dataset, location));
    if (!walk->appending)
        fprintf(walk->stream, "</%s>\n", elements[location]);
}

static void walk_geometry(vtk_walk *walk, const mote_dataset *dataset)
{
    static const char *const axes[] = {"x", "y", "z"};
    mote_array lengths = {.unit = dataset->length_unit, .type = MOTE_FLOAT64, .components = 1};
    if (dataset->kind == MOTE_RECTILINEAR_GRID) {
        put_markup(walk, "<Coordinates>\n");
        for (int axis = 0; axis < 3; axis++) {
            lengths.name = axes[axis];
            lengths.values = dataset->coordinates[axis];
            walk_array(walk, &lengths, (size_t)dataset->points[axis]);
        }
        put_markup(walk, "</Coordinates>\n");
    } else if (dataset->kind == MOTE_CURVED_GRID) {
        put_markup(walk, "<Points>\n");
        lengths.name = "Points";
        lengths.components = 3;
        lengths.values = dataset->positions;
        walk_array(walk, &lengths, mote_dataset_count(dataset, MOTE_ON_POINTS));
        put_markup(walk, "</Points>\n");
    }
}

static void put_extent(FILE *stream, const char *name, const int points[3])
{
    fprintf(stream, " %s=\"0 %d 0 %d 0 %d\"", name, points[0] - 1, points[1] - 1, points[2] - 1);
}

static void open_dataset(FILE *stream, const char *type, const mote_dataset *dataset)
{
    fprintf(stream, "<%s", type);
    if (dataset->kind != MOTE_TABLE)
        put_extent(stream, "WholeExtent", dataset->points);
    if (dataset->kind == MOTE_REGULAR_GRID) {
        fputs(" Origin=\"", stream);
        put_doubles(stream, dataset->origin, 3);
        fputs("\" Spacing=\"", stream);
        put_doubles(stream, dataset->spacing, 3);
        fputc('"', stream);
    }
    fputs(">\n", stream);
}

static void open_piece(FILE *stream, const mote_dataset *dataset)
{
    fputs("<Piece", stream);
    if (dataset->kind == MOTE_TABLE)
        fprintf(stream, " NumberOfCols=\"%d\" NumberOfRows=\"%zu\"", dataset->array_count,
                dataset->rows);
    else
        put_extent(stream, "Extent", dataset->points);
    fputs(">\n", stream);
}

static void walk_dataset(vtk_walk *walk, const mote_dataset *dataset)
{
    walk_facts(walk, dataset);
    if (!walk->appending)
        open_piece(walk->stream, dataset);
    if (dataset->kind == MOTE_TABLE) {
        walk_location(walk, dataset, MOTE_ON_ROWS);
    } else {
        walk_location(walk, dataset, MOTE_ON_POINTS);
        walk_location(walk, dataset, MOTE_ON_CELLS);
        walk_geometry(walk, dataset);
    }
    put_markup(walk, "</Piece>\n");
}

static void open_file(FILE *stream, const char *type, bool compresses)
{
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n"
            "<VTKFile type=\"%s\" version=\"1.0\" byte_order=\"%s\" header_type=\"UInt64\"%s>\n",
            type, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "LittleEndian" : "BigEndian",
            compresses ? " compressor=\"vtkZLibDataCompressor\"" : "");
}

void put_vtk_header(FILE *stream, const char *type)
{
    open_file(stream, type, false);
}

mote_status put_vtk_dataset(FILE *stream, const mote_dataset *dataset, mote_error *error)
{
    static const char *const types[] = {[MOTE_REGULAR_GRID] = "ImageData",
                                        [MOTE_RECTILINEAR_GRID] = "RectilinearGrid",
                                        [MOTE_CURVED_GRID] = "StructuredGrid",
                                        [MOTE_TABLE] = "Table"};
    const char *type = types[dataset->kind];
    /* A drawn picture shrinks thirtyfold; measured numbers hardly do. */
    vtk_walk walk = {.stream = stream,
                     .compresses = dataset->array_count == 1 && is_colour(dataset->arrays)};
    open_file(stream, type, walk.compresses);
    open_dataset(stream, type, dataset);
    walk_dataset(&walk, dataset);
    fprintf(stream, "</%s>\n<AppendedData encoding=\"raw\">", type);
    fprintf(stream, "%*s", BLANKS_BEFORE_DATA, "\n_");
    walk.appending = true;
    walk_dataset(&walk, dataset);
    fputs("\n</AppendedData>\n</VTKFile>\n", stream);
    return walk.has_failed ? MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory") : MOTE_OK;
}
