/* How the camera's pixels become the working image, and that image's place in the laboratory. */
#ifndef MOTE_PIV_CALIBRATION_H
#define MOTE_PIV_CALIBRATION_H

#include "core/base/error.h"
#include "mote/piv.h"

enum { LONGEST_SIDE = 32768 };

typedef struct {
    int left, top, width, height;
} pixel_region;

typedef struct {
    pixel_region region; /* of the camera's image */
    int width, height;   /* of the working image: the region, rectified if need be */
    bool is_rectified;
    double to_camera[9]; /* takes a working (column, row, 1) to a multiple of one in the region */
    bool has_scale;
    double scale;         /* length per working pixel */
    double left_x, top_y; /* position of its top-left pixel */
} calibration;

mote_status calibrate(const mote_piv_settings *settings, int width, int height, calibration *view,
                      mote_error *error);

/* Applies a homography. Returns false for a point beyond its horizon. */
bool project_point(const double matrix[9], double x, double y, double projected[2]);

#endif
