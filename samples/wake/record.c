/* Writes a recording of the wake: FOLDER/frames/wake_000.png and so on, and FOLDER/mask.png. */
#include "camera.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool save(const char *folder, const char *name, picture image)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = IMAGE_WIDTH,
                     .height = IMAGE_HEIGHT,
                     .format = PNG_FORMAT_GRAY,
                     .flags = PNG_IMAGE_FLAG_FAST};
    if (png_image_write_to_file(&png, path, 0, image, 0, NULL))
        return true;
    fprintf(stderr, "cannot write %s: %s\n", path, png.message);
    return false;
}

static bool record(const char *folder, long frames, flow *water, camera *lens)
{
    static picture image;
    char path[4096];
    snprintf(path, sizeof path, "%s/frames", folder);
    mkdir(folder, 0777);
    mkdir(path, 0777);
    draw_mask(image);
    bool saved = save(folder, "mask.png", image);
    for (long frame = 0; saved && frame < frames; frame++) {
        char name[64];
        snprintf(name, sizeof name, "frames/wake_%03ld.png", frame);
        camera_expose(lens, image);
        saved = save(folder, name, image);
        camera_wait(lens, water);
    }
    return saved;
}

int main(int argc, char **argv)
{
    long frames = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (frames < 2) {
        fputs("usage: wake_record FOLDER FRAMES\n", stderr);
        return 2;
    }
    flow *water = flow_create();
    camera *lens = camera_create();
    bool recorded = water && lens && record(argv[1], frames, water, lens);
    if (recorded)
        printf("%ld frames in %s/frames, %g mm per pixel and %g s apart\n", frames, argv[1],
               MILLIMETRES_PER_PIXEL, SECONDS_BETWEEN_FRAMES);
    free(lens);
    free(water);
    return recorded ? 0 : 1;
}
