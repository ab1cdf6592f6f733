/* The function of an energy-function filter. */
#include "core/io/openmc/ce_file.h"

/* A polynomial's interval becomes this many straight pieces, which follow it within 0.01%. */
enum { PIECES = 64 };

/* Lagrange's polynomial through the points about an interval, chosen as OpenMC does. */
static double polynomial_value(const energy_function *points, int interval, int degree, double x)
{
    int first = interval - (degree == 3 && interval > 0);
    first = first + degree < points->count ? first : points->count - 1 - degree;
    double sum = 0;
    for (int i = first; i <= first + degree; i++) {
        double term = points->y[i];
        for (int j = first; j <= first + degree; j++)
            term *= j == i ? 1 : (x - points->x[j]) / (points->x[i] - points->x[j]);
        sum += term;
    }
    return sum;
}

static mote_status tabulate_polynomials(reader *in, const xmlNode *node, model_filter *filter)
{
    const energy_function *points = &filter->given_response;
    energy_function *table = &filter->response;
    int degree = filter->given_interpolation == INTERPOLATE_CUBIC ? 3 : 2;
    if (points->count <= degree || points->count > 1000000)
        return XML_BAD(in, node, "energy", "needs from %d to a million points", degree + 1);
    table->count = (points->count - 1) * PIECES + 1;
    MODEL_NEW(in, table->x, table->count);
    MODEL_NEW(in, table->y, table->count);
    for (int i = 0; i < table->count; i++) {
        int interval = (i - (i == table->count - 1)) / PIECES;
        double share = (double)(i - interval * PIECES) / PIECES;
        table->x[i] = (1 - share) * points->x[interval] + share * points->x[interval + 1];
        table->y[i] = polynomial_value(points, interval, degree, table->x[i]);
    }
    return MOTE_OK;
}

mote_status read_response(reader *in, const xmlNode *node, model_filter *filter)
{
    static const int laws[] = {INTERPOLATE_HISTOGRAM, INTERPOLATE_LINEAR,  INTERPOLATE_LOG_X,
                               INTERPOLATE_LOG_Y,     INTERPOLATE_LOG_LOG, INTERPOLATE_QUADRATIC,
                               INTERPOLATE_CUBIC};
    if (!in->model->is_continuous)
        return XML_REFUSE(in, node, "type", "is an energy function, which needs continuous energy");
    number_list energies;
    number_list values;
    int choice = 1;
    MOTE_TRY(xml_allow(in, node, "id type energy y interpolation"));
    MOTE_TRY(xml_numbers(in, node, "energy", &energies));
    MOTE_TRY(xml_check_edges(in, node, "energy", energies));
    MOTE_TRY(xml_numbers(in, node, "y", &values));
    if (values.count != energies.count)
        return XML_BAD(in, node, "y", "has %d values for %d energies", values.count,
                       energies.count);
    MOTE_TRY(xml_choice(in, node, "interpolation",
                        "histogram linear-linear linear-log log-linear log-log quadratic cubic",
                        &choice));
    filter->bin_count = 1;
    filter->given_interpolation = laws[choice];
    filter->response = filter->given_response =
        (energy_function){.count = energies.count, .x = energies.values, .y = values.values};
    bool is_polynomial = laws[choice] > INTERPOLATE_LOG_LOG;
    if (is_polynomial)
        MOTE_TRY(tabulate_polynomials(in, node, filter));
    energy_function *table = &filter->response;
    MODEL_NEW(in, table->laws, table->count);
    for (int i = 0; i < table->count; i++) {
        table->laws[i] = is_polynomial ? INTERPOLATE_LINEAR : (interpolation_law)laws[choice];
        if (!logarithms_exist(table, i, table->laws[i]))
            return XML_BAD(in, node, "interpolation",
                           "has a point at %g eV that is not positive, so it has no logarithm",
                           table->x[i]);
    }
    return MOTE_OK;
}
