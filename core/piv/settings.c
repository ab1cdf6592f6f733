/* The settings of one pair, as every front end sees them. */
#include "mote/piv.h"

void mote_piv_default_settings(mote_piv_settings *settings)
{
    *settings = (mote_piv_settings){.preset = MOTE_PIV_STANDARD,
                                    .median_limit = 2.0,
                                    .median_noise = 0.1,
                                    .peak_ratio = 1.0,
                                    .high_pass = 6.0};
}

static const char *const presets[] = {"fast", "standard", "fine", "adaptive", NULL};
static const char *const weightings[] = {"preset", "none", "tapered", NULL};
static const char *const interpolations[] = {"preset", "bilinear", "cubic", "quintic", NULL};

#define FIELD(type, field) MOTE_SETTING_##type, offsetof(mote_piv_settings, field)

static const mote_setting table[] = {
    {"preset", FIELD(CHOICE, preset), 0, 0, presets, NULL,
     "Passes, weighting and interpolation, where they are not set; standard by default"},
    {"windows", FIELD(LIST, windows), 8, 128, NULL, "px", "Window width in each pass"},
    {"window-heights", FIELD(LIST, window_heights), 8, 128, NULL, "px",
     "Window height in each pass, if windows are not square"},
    {"iterations", FIELD(LIST, iterations), 1, 32, NULL, NULL,
     "Times that each pass is run; the last is run at least twice"},
    {"overlap", FIELD(LIST, overlap), 0, 0.95, NULL, NULL,
     "Share of a window that its neighbour covers, in each pass; 0.5 by default, but 0 in the "
     "first pass of fast"},
    {"columns", FIELD(LIST, columns), 0, 65536, NULL, NULL,
     "Least number of vectors across the image in each pass, instead of an overlap"},
    {"rows", FIELD(LIST, rows), 0, 65536, NULL, NULL,
     "Least number of vectors down the image in each pass, instead of an overlap"},
    {"search-x", FIELD(LIST, search_x), 0, 128, NULL, "px",
     "Largest horizontal shift that each pass looks for"},
    {"search-y", FIELD(LIST, search_y), 0, 128, NULL, "px",
     "Largest vertical shift that each pass looks for"},
    {"direct", FIELD(FLAG, direct), 0, 0, NULL, NULL,
     "Start with direct correlation, which is slower but loses no particle pairs"},
    {"weighting", FIELD(CHOICE, weighting), 0, 0, weightings, NULL,
     "Whether a window's edges count less than its centre"},
    {"interpolation", FIELD(CHOICE, interpolation), 0, 0, interpolations, NULL,
     "How images are resampled when they are deformed"},
    {"median-limit", FIELD(REAL, median_limit), 0, 1000, NULL, NULL,
     "Threshold of the normalised median test; 2 by default, and 0 turns it off"},
    {"median-noise", FIELD(REAL, median_noise), 0.001, 100, NULL, "px",
     "Noise that the median test allows for; 0.1 by default"},
    {"median-share", FIELD(REAL, median_share), 0, 100, NULL, NULL,
     "If not 0, reject vectors that differ from the median by this share of it instead"},
    {"peak-ratio", FIELD(REAL, peak_ratio), 1, 100, NULL, NULL,
     "Least ratio of the highest correlation peak to the second; 1 by default"},
    {"region", FIELD(LIST, region), 0, 65536, NULL, "px",
     "Left, top, width and height of the part of the image to use"},
    {"high-pass", FIELD(REAL, high_pass), 2, 48, NULL, "px",
     "Background that is smooth over this distance is removed; 6 by default"},
    {"normalise", FIELD(FLAG, normalise), 0, 0, NULL, NULL,
     "Even out the contrast between bright and dim regions"},
    {"cap", FIELD(REAL, cap), 0, 100, NULL, NULL,
     "Limit brightness to this many standard deviations above the local mean; 0, the default, "
     "turns it off"},
    {"prefilter", FIELD(REAL, prefilter), 0, 10, NULL, "px",
     "Standard deviation of a Gaussian blur for the first pass; 0, the default, turns it off"},
    {"smooth-gradients", FIELD(FLAG, smooth_gradients), 0, 0, NULL, NULL,
     "Take vorticity and other gradients from a 3x3 fit"},
    {"scale", FIELD(REAL, scale), 0, 1e12, NULL, NULL, "Length per pixel"},
    {"scale-points", FIELD(LIST, scale_points), -1e12, 1e12, NULL, NULL,
     "Column and row of two points, then the distance between them"},
    {"origin", FIELD(LIST, origin), -1e9, 1e9, NULL, "px", "Column and row at which x = y = 0"},
    {"homography", FIELD(LIST, homography), -1e12, 1e12, NULL, NULL,
     "Column, row, x and y of four or more target points, for a camera that looks askew"},
    {"length-unit", FIELD(TEXT, length_unit), 0, 0, NULL, NULL,
     "Unit of the calibration's lengths; m if not given"},
    {"dt", FIELD(REAL, dt), 0, 1e12, NULL, "s", "Time between the two frames of a pair"},
    {0}};

const mote_setting *mote_piv_setting_table(void)
{
    return table;
}
