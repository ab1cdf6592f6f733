/* Pictures of the exact geometry. Their arrays "material" and "cell" hold ids, or these marks. */
#ifndef MOTE_SOURCE_TRANSPORT_GEOMETRY_H
#define MOTE_SOURCE_TRANSPORT_GEOMETRY_H

#include "core/base/snapshot.h"
#include "core/transport/plain/section.h"

/* NONE is void. */
static inline int32_t material_id(const transport_model *model, const section_piece *piece)
{
    return piece->material < 0 ? piece->material : model->materials[piece->material].id;
}

static inline int32_t cell_id(const transport_model *model, const section_piece *piece)
{
    return piece->cell < 0 ? piece->cell : model->cells[piece->cell].id;
}

/* A finite box about the model. Beyond its first `dimensions` axes the model has no limits. */
typedef struct {
    double lower[3], upper[3];
    int dimensions;
} model_frame;

typedef struct {
    vector3 origin, normal; /* of length 1 */
    double width;           /* of a square about the origin; 0 for all of the model */
} slice_plane;

/* Tables of quadrilaterals, and of the lines between materials. */
mote_status draw_slice(const transport_model *model, const model_frame *frame,
                       const slice_plane *plane, mote_snapshot **faces, mote_snapshot **outlines,
                       mote_error *error);

/* A regular grid of about so many cells, each with what lies at its centre. */
mote_status draw_volume(const transport_model *model, const model_frame *frame, int64_t cells,
                        mote_snapshot **volume, mote_error *error);

#endif
