/* What the host and the PIV kernels share. Kernels work in pixels, with y down. */
#ifndef MOTE_KERNELS_PIV_PARAMS_H
#define MOTE_KERNELS_PIV_PARAMS_H

#include "kernels/lanes/program.h"
#include "kernels/lanes/types.h"

enum {
    BLOCK = 4,            /* pixels along the side of a block */
    TILE_WIDTH = 1024,    /* a work-group takes up to this many columns... */
    TILE_HEIGHT = BLOCK,  /* ...of this many rows */
    DEFORMED_WIDTH = 256, /* deformation's tiles are narrower, so that their rows stay cached */
    DEFORMED_HEIGHT = 16,
    FARTHEST_SHIFT = 100, /* px that deformation moves either frame */
    WIDEST_BLUR = 32,     /* taps on each side */
    GHOST_NODES = 4,      /* beyond each edge of a grid, extrapolated for the predictor */
    GRID_MARGIN = 8,      /* columns stored before a grid's first, and at least as many after */
    ROOTS_OF_UNITY = 768  /* a multiple of every transform's size */
};

#define PREDICTOR_STIFFNESS 0.1f

/* A stack of equal planes, each surrounded by zeros that kernels may read. */
typedef struct {
    int32_t width, height;
    int32_t span;   /* the width rounded up to whole vectors; kernels write all of it */
    int32_t pitch;  /* from one row to the next */
    int32_t origin; /* of column 0, row 0 in the first plane */
    int32_t size;   /* from one plane to the next */
} plane_layout;

/* Planes of sums over blocks, made when frames are prepared. */
enum { SURVEY_SUM, SURVEY_MEAN, SURVEY_COUNT, SURVEY_TEXTURE, SURVEY_PLANES = SURVEY_TEXTURE + 2 };

/* Planes of sums over blocks, made from a deformed pair. With C the correlation along one axis,
 * they hold C(0), then C(1) - C(-1) and 2 C(0) - C(1) - C(-1) for x and for y. */
enum { TERM_PEAK, TERM_SKEW_X, TERM_CURVE_X, TERM_SKEW_Y, TERM_CURVE_Y, TERM_PLANES };

/* A strip is a row of sums down the columns of blocks, over the height of one row of windows.
 * Strips hold the terms, then three products for each axis that give the uncertainty. */
enum { STRIP_PRODUCTS = TERM_PLANES, STRIP_PLANES = STRIP_PRODUCTS + 6 };

/* What each measured vector says about the detail around it, when two passes are blended. */
enum { EVIDENCE_COUNT, EVIDENCE_VARIANCE, EVIDENCE_DIFFERENCE, EVIDENCE_PLANES };

/* Planes on a pass's grid. A vector takes two, and a field three: u, v and an origin. */
enum {
    NODE_PREDICTED,
    NODE_FOUND = NODE_PREDICTED + 2, /* a field, before validation */
    NODE_RUNNER_UP = NODE_FOUND + 3, /* the second peak */
    NODE_KIND = NODE_RUNNER_UP + 2,  /* from here to the uncertainty, the result */
    NODE_PEAK_RATIO,
    NODE_CORRELATION,
    NODE_FIELD,
    NODE_UNCERTAINTY = NODE_FIELD + 3,
    NODE_SPARE = NODE_UNCERTAINTY + 2, /* a field */
    NODE_SPLINE = NODE_SPARE + 3,
    NODE_COARSE = NODE_SPLINE + 2, /* the field of the pass before */
    NODE_EVIDENCE = NODE_COARSE + 2,
    NODE_PLANES = NODE_EVIDENCE + EVIDENCE_PLANES
};
enum { FIELD_U, FIELD_V, FIELD_ORIGIN };

#define KIND_MASKED 0.0f /* ghosts too */
#define KIND_BLANK 1.0f
#define KIND_OPEN 2.0f

#define ORIGIN_NONE 0.0f
#define ORIGIN_EXTRAPOLATED 1.0f /* into a mask or past an edge; only the predictor sees it */
#define ORIGIN_REPLACED 2.0f
#define ORIGIN_MEASURED 3.0f

/* Windows along one axis. Window i covers `window` pixels from first + i * spacing. */
typedef struct {
    int32_t first, spacing, window;
} grid_axis;

typedef struct {
    plane_layout nodes;
    grid_axis x, y;
} node_grid;

enum { PIXELS_UINT8, PIXELS_UINT16, PIXELS_FLOAT };

/* Bits of a mask's bytes. A masked pixel is also near one. */
enum { PIXEL_NEAR_MASK = 1, PIXEL_MASKED = 2 };

/* An uploaded frame. Its background and mask have the same layout. */
typedef struct {
    plane_layout layout;
    int32_t type, has_background, has_mask;
    float gain; /* a power of two that brings grey levels under 256 */
} raw_frame;

typedef struct {
    raw_frame raw;
    plane_layout image, blocks;
    int32_t frame; /* 0 or 1 */
    int32_t normalise;
    float cap;
} prepare_params;

typedef struct {
    raw_frame raw;
    plane_layout camera, rectified;
    float to_camera[9];
} rectify_params;

/* A Gaussian: the tap at distance k has the weight decay^(k^2). */
typedef struct {
    plane_layout layout;
    int32_t radius;
    float decay;
} blur_params;

typedef struct {
    node_grid grid;
    plane_layout blocks, strips, mask;
    int32_t has_mask, accumulate;
} classify_params;

typedef struct {
    node_grid from, to;
    int32_t plane; /* that gets the prediction */
} predict_params;

typedef struct {
    node_grid grid;
    plane_layout image, mask;
    plane_layout lines; /* the predictor's spline along each row of nodes, at every column */
    int32_t taps, has_mask;
} deform_params;

typedef struct {
    plane_layout image, blocks;
    int32_t accumulate;
    float sharpening; /* the share of its four neighbours that is taken from a pixel */
} term_params;

typedef struct {
    node_grid grid;
    plane_layout blocks, strips;
    float taper_x, taper_y; /* px over which the weight falls from one to zero */
    float noise_gain, bias;
} track_params;

/* The radix of the first stage of a transform: 8, 4 or 3. What is left never needs a 2. */
#define FIRST_RADIX(size) ((size) % 8 == 0 && (size) % 32 != 16 ? 8 : (size) % 4 == 0 ? 4 : 3)

typedef struct {
    int32_t size;
    int32_t last_radix;
    int32_t slots;  /* where the table of each frequency's slot starts */
    int32_t margin; /* px of the second frame taken on each side of the window */
    int32_t reach;  /* the largest shift sought */
} transform_axis;

enum { SEARCH_PAIR, SEARCH_ADD_TO_SUMS, SEARCH_SUMS };

/* Slots after each row of a window's workspace. Two spare columns later make room for peaks. */
enum {
    ROW_ENERGY,
    ROW_SPARES = ROW_ENERGY + 2,
    ROW_PEAKS = ROW_SPARES,
    ROW_EXTRAS = ROW_SPARES + 4
};

/* Spreads a column over a GPU's banks of memory, or over a CPU's sets of cache lines. */
#define WORKSPACE_PITCH(size, lanes) (2 * (size) + ROW_EXTRAS + ((lanes) == 1))

typedef struct {
    node_grid grid;
    plane_layout image;
    transform_axis x, y;
    int32_t mode;
    int32_t only_lost;  /* leave alone the windows whose peak was tracked */
    int32_t is_outside; /* workspaces are in global memory */
    int32_t fixed_side; /* 16, 32 or 64 for square windows that fill their transforms, else 0 */
    int32_t stack;      /* windows down the grid that a lane takes in turn, sharing their rows */
} search_params;

typedef struct {
    plane_layout nodes;
    float limit, noise, share, least_ratio;
} validate_params;

typedef struct {
    plane_layout nodes;
    int32_t from, to; /* fields */
} fill_params;

typedef struct {
    plane_layout nodes;
    float coarse_variance; /* of the pass before the last, over the last one's */
} blend_params;

#define PIV_KERNELS(X)                                                                             \
    X(convert_frame, rectify_params, 3)                                                            \
    X(rectify_frame, rectify_params, 2)                                                            \
    X(survey_frame, prepare_params, 4)                                                             \
    X(average_survey, blur_params, 1)                                                              \
    X(subtract_local_mean, prepare_params, 5)                                                      \
    X(survey_contrast, prepare_params, 2)                                                          \
    X(level_contrast, prepare_params, 2)                                                           \
    X(find_hot_pixels, plane_layout, 3)                                                            \
    X(clear_hot_pixels, plane_layout, 3)                                                           \
    X(blur_frame, blur_params, 2)                                                                  \
    X(classify_nodes, classify_params, 4)                                                          \
    X(fit_spline, predict_params, 1)                                                               \
    X(predict_nodes, predict_params, 2)                                                            \
    X(expand_spline, deform_params, 2)                                                             \
    X(deform_frames, deform_params, 6)                                                             \
    X(sum_terms, term_params, 3)                                                                   \
    X(track_peaks, track_params, 3)                                                                \
    X(estimate_uncertainty, track_params, 3)                                                       \
    X(search_windows, search_params, 7)                                                            \
    X(validate_vectors, validate_params, 1)                                                        \
    X(fill_gaps, fill_params, 1)                                                                   \
    X(compare_scales, blend_params, 1)                                                             \
    X(blend_scales, blend_params, 1)

#endif
