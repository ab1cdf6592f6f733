/* Seeded image pairs of known flows, and a handle that measures them. Flows and errors are in the
 * results' coordinates: pixels, with y up. */
#ifndef MOTE_TESTS_PIV_SCENES_H
#define MOTE_TESTS_PIV_SCENES_H

#include "mote/piv.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

struct xy {
    double x, y;
};
using mapping = std::function<xy(xy)>;

inline mapping uniform(double u, double v)
{
    return [=](xy) { return xy{u, v}; };
}

/* Lamb and Oseen's vortex, anticlockwise; its speed is highest at 1.12 core radii. */
inline mapping vortex(xy centre, double fastest, double core)
{
    return [=](xy at) {
        const double x = at.x - centre.x, y = at.y - centre.y, r2 = x * x + y * y + 1e-12;
        const double spin = fastest / 0.638173 * core * -std::expm1(-r2 / (core * core)) / r2;
        return xy{-spin * y, spin * x};
    };
}

template <typename pixel>
struct raster {
    int width, height;
    std::vector<pixel> pixels;

    raster(int columns, int rows) : width(columns), height(rows), pixels(size_t(columns) * rows)
    {
    }
    pixel &at(int column, int row)
    {
        return pixels[size_t(row) * width + column];
    }
    mote_image view() const
    {
        const mote_pixel_type type = sizeof(pixel) == 1   ? MOTE_PIXEL_UINT8
                                     : sizeof(pixel) == 2 ? MOTE_PIXEL_UINT16
                                                          : MOTE_PIXEL_FLOAT32;
        return {width, height, type, 0, pixels.data()};
    }
    void paint(const std::function<bool(xy)> &is_inside, pixel value)
    {
        for (int row = 0; row < height; row++)
            for (int column = 0; column < width; column++)
                if (is_inside({double(column), double(height - 1 - row)}))
                    at(column, row) = value;
    }
};
using grey_image = raster<uint8_t>;
using image_pair = std::array<grey_image, 2>;

struct scene {
    int width, height;
    mapping flow;
    double density = 0.05; /* particles per pixel */
    double noise = 0;      /* grey levels */
    double loss = 0;       /* share of particles that leave between the frames */
    mapping camera = [](xy at) { return at; };
};

/* A Gaussian spot 2.5 px wide, integrated over each pixel. */
inline void draw_spot(raster<float> &image, xy at, double brightness)
{
    const double row = image.height - 1 - at.y;
    const auto share = [](double away) {
        return 0.783 * (std::erf((away + 0.5) / 0.884) - std::erf((away - 0.5) / 0.884));
    };
    for (int y = std::max(0, int(row) - 2); y < std::min(image.height, int(row) + 4); y++) {
        const double line = brightness * share(y - row);
        for (int x = std::max(0, int(at.x) - 2); x < std::min(image.width, int(at.x) + 4); x++)
            image.at(x, y) += float(line * share(x - at.x));
    }
}

inline image_pair photograph(const scene &seen, unsigned seed = 1)
{
    std::mt19937 engine(seed);
    const auto random = [&] { return (double(engine()) + 0.5) * 0x1p-32; };
    const int rim = 24;
    const auto anywhere = [&] {
        return xy{random() * (seen.width + 2 * rim) - rim,
                  random() * (seen.height + 2 * rim) - rim};
    };
    raster<float> light[] = {{seen.width, seen.height}, {seen.width, seen.height}};
    for (int i = 0; i < seen.density * (seen.width + 2 * rim) * (seen.height + 2 * rim); i++) {
        const xy at = anywhere(), shift = seen.flow(at);
        const double depth = 2 * random() - 1, brightness = 150 * std::exp(-2 * depth * depth);
        const xy after =
            random() < seen.loss ? anywhere() : xy{at.x + shift.x / 2, at.y + shift.y / 2};
        draw_spot(light[0], seen.camera({at.x - shift.x / 2, at.y - shift.y / 2}), brightness);
        draw_spot(light[1], seen.camera(after), brightness);
    }
    image_pair frames = {grey_image(seen.width, seen.height), grey_image(seen.width, seen.height)};
    for (int frame = 0; frame < 2; frame++) {
        for (size_t i = 0; i < light[frame].pixels.size(); i++) {
            const double normal = 2 * (random() + random() + random() - 1.5);
            const double grey = 30.5 + light[frame].pixels[i] + seen.noise * normal;
            frames[frame].pixels[i] = uint8_t(std::clamp(grey, 0.0, 255.0));
        }
    }
    return frames;
}

/* A result, valid until its handle measures again. */
struct field {
    const mote_dataset *data;

    size_t size() const
    {
        return mote_dataset_count(data, MOTE_ON_POINTS);
    }
    xy position(size_t point) const
    {
        const size_t row = point / data->points[0], column = point % data->points[0];
        return {data->origin[0] + data->spacing[0] * double(column),
                data->origin[1] + data->spacing[1] * double(row)};
    }
    double value(const char *name, size_t point, int component = 0) const
    {
        const mote_array *array = mote_dataset_find(data, name);
        if (array->type == MOTE_UINT8)
            return static_cast<const uint8_t *>(array->values)[point];
        return static_cast<const float *>(array->values)[point * array->components + component];
    }
    int flag(size_t point) const
    {
        return int(value("flag", point));
    }
    xy error(const mapping &truth, size_t point) const
    {
        const xy expected = truth(position(point));
        return {value("velocity", point, 0) - expected.x, value("velocity", point, 1) - expected.y};
    }
    /* Over every vector that is not masked, edges and replaced ones included. */
    double rms_error(const mapping &truth) const
    {
        double squares = 0, count = 0;
        for (size_t point = 0; point < size(); point++) {
            if (flag(point) != MOTE_VECTOR_MASKED) {
                squares += std::pow(error(truth, point).x, 2) + std::pow(error(truth, point).y, 2);
                count++;
            }
        }
        return std::sqrt(squares / count);
    }
    std::vector<double> all_values() const
    {
        std::vector<double> values;
        for (int i = 0; i < data->array_count; i++)
            for (size_t point = 0; point < size(); point++)
                for (int component = 0; component < data->arrays[i].components; component++)
                    values.push_back(value(data->arrays[i].name, point, component));
        return values;
    }
};

using options = std::vector<std::pair<const char *, std::string>>;

/* Throws the library's message on any failure. */
class meter
{
  public:
    meter(int width, int height, const options &given = {}, int threads = 1)
    {
        mote_piv_settings settings;
        mote_piv_default_settings(&settings);
        for (const auto &[name, text] : given)
            check(mote_setting_parse(mote_setting_find(mote_piv_setting_table(), name),
                                     text.c_str(), &settings, &error));
        const mote_device_settings cpu = {"cpu", threads, false, nullptr, nullptr};
        mote_piv *created = nullptr;
        check(mote_piv_create(&settings, &cpu, width, height, &created, &error));
        handle.reset(created);
    }
    void check(mote_status status) const
    {
        if (status != MOTE_OK)
            throw std::runtime_error(error.message);
    }
    field measure(const mote_image &first, const mote_image &second)
    {
        const mote_dataset *result = nullptr;
        check(mote_piv_process(get(), &first, &second, &result, &error));
        return {result};
    }
    field measure(const image_pair &frames)
    {
        return measure(frames[0].view(), frames[1].view());
    }
    field measure_ensemble(const std::vector<image_pair> &pairs)
    {
        const mote_dataset *result = nullptr;
        for (int sweep = 0; sweep < mote_piv_ensemble_sweeps(get()); sweep++) {
            for (const image_pair &frames : pairs) {
                const mote_image first = frames[0].view(), second = frames[1].view();
                check(mote_piv_ensemble_add(get(), &first, &second, &error));
            }
            check(mote_piv_ensemble_end_sweep(get(), &result, &error));
        }
        return {result};
    }
    void set_mask(const mote_image &mask)
    {
        check(mote_piv_set_mask(get(), &mask, &error));
    }
    const mote_piv_diagnostics &diagnostics() const
    {
        return *mote_piv_diagnose(get());
    }
    mote_piv *get() const
    {
        return handle.get();
    }

    mote_error error{};

  private:
    std::unique_ptr<mote_piv, decltype(&mote_piv_destroy)> handle{nullptr, mote_piv_destroy};
};

#endif
