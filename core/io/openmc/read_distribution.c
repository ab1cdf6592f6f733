/* Distributions of one variable. */
#include "core/io/openmc/xml.h"

#include <math.h>
#include <string.h>

/* A part of a mixture counts by its probability times this. */
static double integral_of(const model_distribution *distribution)
{
    const double *x = distribution->x;
    const double *p = distribution->p;
    double sum = 0;
    for (int i = 0; i < distribution->count; i++)
        if (distribution->kind == DISTRIBUTION_HISTOGRAM)
            sum += i > 0 ? p[i - 1] * (x[i] - x[i - 1]) : 0;
        else if (distribution->kind == DISTRIBUTION_LINEAR)
            sum += i > 0 ? (p[i - 1] + p[i]) / 2 * (x[i] - x[i - 1]) : 0;
        else
            sum += p[i];
    return distribution->count ? sum : 1;
}

static mote_status check_probabilities(reader *in, const xmlNode *node,
                                       const model_distribution *distribution)
{
    for (int i = 0; i < distribution->count; i++)
        if (distribution->p[i] < 0)
            return XML_BAD(in, node, NULL, "has a negative probability");
    if (distribution->count == 0 || integral_of(distribution) <= 0)
        return XML_BAD(in, node, NULL, "has no value of positive probability");
    return MOTE_OK;
}

/* The values come first, and then their probabilities. A histogram needs none for its last edge. */
static mote_status read_table(reader *in, const xmlNode *node, model_distribution *distribution)
{
    number_list list;
    MOTE_TRY(xml_numbers(in, node, "parameters", &list));
    if (list.count % 2 && distribution->kind != DISTRIBUTION_HISTOGRAM)
        return XML_BAD(in, node, "parameters", "needs as many probabilities as values");
    int count = distribution->count = (list.count + 1) / 2;
    distribution->x = list.values;
    MODEL_NEW(in, distribution->p, count);
    memcpy(distribution->p, list.values + count, (size_t)(list.count - count) * sizeof(double));
    for (int i = 1; i < count && distribution->kind != DISTRIBUTION_DISCRETE; i++)
        if (list.values[i] < list.values[i - 1])
            return XML_BAD(in, node, "parameters", "has values that do not rise");
    if (distribution->kind == DISTRIBUTION_HISTOGRAM && count > 0)
        distribution->p[count - 1] = 0;
    return check_probabilities(in, node, distribution);
}

static mote_status read_mixture(reader *in, const xmlNode *node, model_distribution *mixture)
{
    int room = xml_count(node, "pair");
    MODEL_NEW(in, mixture->p, room);
    MODEL_NEW(in, mixture->parts, room);
    for (const xmlNode *pair = xml_child(node, "pair"); pair; pair = xml_next(pair, "pair")) {
        model_distribution *part = &mixture->parts[mixture->count];
        double probability = 0;
        MOTE_TRY(xml_allow(in, pair, "probability dist"));
        MOTE_TRY(xml_require(in, pair, "probability"));
        MOTE_TRY(xml_amount(in, pair, "probability", &probability));
        if (!xml_child(pair, "dist"))
            return XML_BAD(in, pair, NULL, "lacks <dist>");
        MOTE_TRY(read_distribution(in, xml_child(pair, "dist"), part));
        mixture->p[mixture->count++] = probability * integral_of(part);
    }
    return check_probabilities(in, node, mixture);
}

static bool are_valid(distribution_kind kind, const double *values, int count)
{
    for (int i = 0; i < count; i++)
        if (isinf(values[i]) && (kind != DISTRIBUTION_NORMAL || i < 2))
            return false;
    switch (kind) {
    case DISTRIBUTION_UNIFORM:
        return count == 2;
    case DISTRIBUTION_POWER_LAW:
        return count == 3 && values[0] >= 0 && values[1] >= values[0] && values[1] > 0 &&
               (values[0] > 0 || values[2] > -1);
    case DISTRIBUTION_WATT:
        return count == 2 && values[0] > 0 && values[1] >= 0;
    case DISTRIBUTION_MAXWELL:
        return count == 1 && values[0] > 0;
    default:
        return (count == 2 || (count == 4 && values[2] < values[3])) && values[1] > 0;
    }
}

static mote_status read_formula(reader *in, const xmlNode *node, model_distribution *distribution)
{
    number_list list;
    MOTE_TRY(xml_limits(in, node, "parameters", &list));
    if (!are_valid(distribution->kind, list.values, list.count))
        return XML_BAD(in, node, "parameters", "has parameters that describe no %s distribution",
                       xml_text(node, "type"));
    if (distribution->kind == DISTRIBUTION_NORMAL) {
        distribution->parameters[2] = -INFINITY;
        distribution->parameters[3] = INFINITY;
    }
    memcpy(distribution->parameters, list.values, (size_t)list.count * sizeof *list.values);
    return MOTE_OK;
}

mote_status read_distribution(reader *in, const xmlNode *node, model_distribution *distribution)
{
    static const distribution_kind kinds[] = {
        DISTRIBUTION_DISCRETE, DISTRIBUTION_HISTOGRAM, DISTRIBUTION_UNIFORM, DISTRIBUTION_POWER_LAW,
        DISTRIBUTION_WATT,     DISTRIBUTION_MAXWELL,   DISTRIBUTION_NORMAL,  DISTRIBUTION_MIXTURE};
    if (!node)
        return MOTE_OK;
    int type = 0;
    int is_linear = 0;
    MOTE_TRY(xml_require(in, node, "type"));
    MOTE_TRY(xml_choice(in, node, "type",
                        "discrete tabular uniform powerlaw watt maxwell normal mixture", &type));
    MOTE_TRY(xml_allow(in, node, "type parameters interpolation pair"));
    MOTE_TRY(xml_choice(in, node, "interpolation", "histogram linear-linear", &is_linear));
    *distribution = (model_distribution){.kind = kinds[type]};
    if (distribution->kind == DISTRIBUTION_HISTOGRAM && is_linear)
        distribution->kind = DISTRIBUTION_LINEAR;
    if (distribution->kind == DISTRIBUTION_MIXTURE)
        return read_mixture(in, node, distribution);
    return distribution->kind <= DISTRIBUTION_LINEAR ? read_table(in, node, distribution)
                                                     : read_formula(in, node, distribution);
}
