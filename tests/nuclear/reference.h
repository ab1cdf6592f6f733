/* What nuclear data says, in double precision and straight from the types that it was read into.
 * The formulas are those of the ENDF-6 manual and of OpenMC's methods manual. */
#ifndef MOTE_TESTS_NUCLEAR_REFERENCE_H
#define MOTE_TESTS_NUCLEAR_REFERENCE_H

extern "C" {
#include "core/transport/nuclear.h"
}

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace reference
{

struct Place {
    int below, above;
    double fraction;

    double between(double first, double second) const
    {
        return first + fraction * (second - first);
    }
    double in(const double *values) const
    {
        return between(values[below], values[above]);
    }
};

inline Place place_of(const double *x, int count, double at)
{
    const int above = static_cast<int>(std::upper_bound(x, x + count, at) - x);
    if (above == 0 || above == count)
        return {std::max(above - 1, 0), std::max(above - 1, 0), 0};
    return {above - 1, above, (at - x[above - 1]) / (x[above] - x[above - 1])};
}

inline double value_of(const energy_function &f, double at)
{
    if (!f.x) {
        double sum = 0;
        for (int i = 0; i < f.count; i++)
            sum += f.y[i] * std::pow(at, i);
        return sum;
    }
    Place p = place_of(f.x, f.count, at);
    const interpolation_law law = f.laws[p.below];
    if (p.fraction == 0 || law == INTERPOLATE_HISTOGRAM)
        return f.y[p.below];
    if (law == INTERPOLATE_LOG_X || law == INTERPOLATE_LOG_LOG)
        p.fraction = std::log(at / f.x[p.below]) / std::log(f.x[p.above] / f.x[p.below]);
    return law >= INTERPOLATE_LOG_Y
               ? f.y[p.below] * std::pow(f.y[p.above] / f.y[p.below], p.fraction)
               : p.in(f.y);
}

inline double xs_of(const nuclide_data &nuclide, int reaction, int temperature, double at)
{
    const nuclide_temperature &grid = nuclide.temperatures[temperature];
    const reaction_xs &xs = nuclide.reactions[reaction].xs[temperature];
    const Place p = place_of(grid.energies, grid.point_count, at);
    const auto point = [&](int i) { return i < xs.first ? 0 : xs.values[i - xs.first]; };
    return p.between(point(p.below), point(p.above));
}

/* The integral of the density, without the lines, up to a value. */
inline double integral_of(const tabulated_density &t, double at)
{
    const int lines = t.line_count;
    const Place p = place_of(t.x + lines, t.count - lines, at);
    const int i = lines + p.below;
    const double here = t.is_histogram ? t.density[i] : p.in(t.density + lines);
    const double part = p.fraction > 0 ? 0.5 * (t.density[i] + here) * (at - t.x[i]) : 0;
    return t.cumulative[i] - t.cumulative[lines] + part;
}

inline double cosine_cdf(const angle_law &angle, double incident, double mu)
{
    if (angle.count == 0)
        return 0.5 * (1 + mu);
    const Place p = place_of(angle.incident, angle.count, incident);
    return p.between(integral_of(angle.cosines[p.below], mu),
                     integral_of(angle.cosines[p.above], mu));
}

/* One of the ways that a neutron may come out: the distribution of its energy, and that of its
 * cosine given the energy. */
struct Branch {
    double weight;
    std::function<double(double)> energy_cdf;
    std::function<double(double, double)> cosine_cdf;
};
using Mixture = std::vector<Branch>;

inline std::function<double(double)> step_at(double value)
{
    return [=](double at) { return at >= value ? 1.0 : 0.0; };
}

/* By the midpoint rule, on points that crowd towards zero. */
inline std::function<double(double)> integrated(const std::function<double(double)> &density,
                                                double top)
{
    constexpr int steps = 2000;
    std::vector<double> x(steps + 1);
    std::vector<double> sums(steps + 1);
    for (int i = 1; i <= steps; i++) {
        x[i] = top * i * i / (steps * steps);
        sums[i] = sums[i - 1] + (x[i] - x[i - 1]) * density(0.5 * (x[i] + x[i - 1]));
    }
    return
        [=](double at) { return place_of(x.data(), steps + 1, at).in(sums.data()) / sums[steps]; };
}

inline double cosine_given(const secondary_law &law, const outgoing_spectrum &spectrum,
                           double incident, double unscaled, double mu)
{
    if (law.kind == LAW_TABULAR)
        return cosine_cdf(law.angle, incident, mu);
    const tabulated_density &t = spectrum.energies;
    Place p = place_of(t.x, t.count, unscaled);
    p.fraction = t.is_histogram ? 0 : p.fraction;
    if (law.kind == LAW_CORRELATED) {
        const bool is_upper =
            !t.is_histogram &&
            integral_of(t, unscaled) > 0.5 * (t.cumulative[p.below] + t.cumulative[p.above]);
        return integral_of(spectrum.cosines[is_upper ? p.above : p.below], mu);
    }
    const double a = std::max(p.in(spectrum.slope), 1e-6);
    const double r = p.in(spectrum.precompound);
    return (std::sinh(a * mu) + std::sinh(a) + r * (std::cosh(a * mu) - std::cosh(a))) /
           (2 * std::sinh(a));
}

inline Mixture tabulated_mixture(const secondary_law &law, double incident)
{
    Place p = place_of(law.incident, law.spectrum_count, incident);
    p.fraction = law.is_incident_histogram ? 0 : p.fraction;
    const auto first = [&](int i) {
        return law.spectra[i].energies.x[law.spectra[i].energies.line_count];
    };
    const auto last = [&](int i) {
        return law.spectra[i].energies.x[law.spectra[i].energies.count - 1];
    };
    const double low = p.between(first(p.below), first(p.above));
    const double high = p.between(last(p.below), last(p.above));
    Mixture mixture;
    for (int side = 0; side < 2; side++) {
        const int i = side ? p.above : p.below;
        const double weight = side ? p.fraction : 1 - p.fraction;
        const tabulated_density &t = law.spectra[i].energies;
        const auto unscaled = [low, start = first(i), scale = (last(i) - first(i)) / (high - low)](
                                  double at) { return start + (at - low) * scale; };
        const auto cosines = [=, &law](double at, double mu) {
            return cosine_given(law, law.spectra[i], incident, unscaled(at), mu);
        };
        const double share = integral_of(t, INFINITY);
        mixture.push_back({weight * share,
                           [=](double at) { return integral_of(t, unscaled(at)) / share; },
                           cosines});
        for (int line = 0; line < t.line_count; line++)
            mixture.push_back({weight * t.density[line], step_at(t.x[line]), cosines});
    }
    return mixture;
}

inline std::function<double(double)> analytic_cdf(const secondary_law &law, double incident)
{
    if (law.kind == LAW_N_BODY) {
        const double top = (law.total_mass - 1) / law.total_mass *
                           (law.target_mass / (law.target_mass + 1) * incident + law.q_value);
        return integrated(
            [&](double e) { return std::sqrt(e) * std::pow(top - e, 1.5 * law.body_count - 4); },
            top);
    }
    const double a = value_of(law.kind == LAW_WATT ? law.watt_a : law.theta, incident);
    const double b = law.kind == LAW_WATT ? value_of(law.watt_b, incident) : 0;
    return integrated(
        [&](double e) {
            return std::exp(-e / a) * (law.kind == LAW_WATT      ? std::sinh(std::sqrt(b * e))
                                       : law.kind == LAW_MAXWELL ? std::sqrt(e)
                                                                 : e);
        },
        std::min(incident - law.restriction, 40 * a));
}

/* In the frame that the law is given in. */
inline Mixture mixture_of(const secondary_law &law, double incident)
{
    if (law.spectrum_count > 0)
        return tabulated_mixture(law, incident);
    return {{1,
             law.kind == LAW_ELASTIC ? step_at(incident)
             : law.kind == LAW_LEVEL ? step_at(law.mass_ratio * (incident - law.threshold))
                                     : analytic_cdf(law, incident),
             [=, &law](double, double mu) { return cosine_cdf(law.angle, incident, mu); }}};
}

inline void add(Mixture &whole, const Mixture &part, double weight)
{
    for (const Branch &branch : part)
        if (weight * branch.weight > 0)
            whole.push_back({weight * branch.weight, branch.energy_cdf, branch.cosine_cdf});
}

inline Mixture mixture_of(const neutron_product &product, double incident)
{
    Mixture mixture;
    for (int i = 0; i < product.law_count; i++)
        add(mixture, mixture_of(product.laws[i], incident),
            product.law_count > 1 ? value_of(product.laws[i].applicability, incident) : 1);
    return mixture;
}

/* ---- Thermal scattering ---- */

/* Equally likely cosines between two lists, each spread over the way to its nearer neighbour. */
inline double listed_cdf(const double *lists, int count, const Place &p, bool is_smeared, double mu)
{
    const auto cosine = [&](int k) {
        return p.between(lists[p.below * count + k], lists[p.above * count + k]);
    };
    double sum = 0;
    for (int k = 0; k < count; k++) {
        const double own = cosine(k);
        const double width = std::min(own - (k > 0 ? cosine(k - 1) : -2 - own),
                                      (k + 1 < count ? cosine(k + 1) : 2 - own) - own);
        sum += is_smeared ? std::clamp((mu - own) / width + 0.5, 0.0, 1.0) : step_at(own)(mu);
    }
    return sum / count;
}

inline Mixture continuous_thermal_mixture(const thermal_inelastic &data, double incident)
{
    const Place p = place_of(data.incident, data.spectrum_count, incident);
    const int nearer = p.fraction > 0.5 ? p.above : p.below;
    const thermal_spectrum &spectrum = data.spectra[nearer];
    const auto unshifted = [=, own = data.incident[nearer]](double at) {
        return at < incident - 0.5 * own ? at / (2 * incident / own - 1) : at - incident + own;
    };
    return {{1, [=](double at) { return integral_of(spectrum.energies, unshifted(at)); },
             [=](double at, double mu) {
                 const tabulated_density &t = spectrum.energies;
                 return listed_cdf(spectrum.cosines, data.cosine_count,
                                   place_of(t.cumulative, t.count, integral_of(t, unshifted(at))),
                                   true, mu);
             }}};
}

inline Mixture mixture_of(const thermal_inelastic &data, double incident)
{
    if (data.kind == THERMAL_CONTINUOUS)
        return continuous_thermal_mixture(data, incident);
    const Place p = place_of(data.incident, data.spectrum_count, incident);
    const thermal_spectrum &below = data.spectra[p.below];
    const thermal_spectrum &above = data.spectra[p.above];
    const int count = below.energies.count;
    const int cosines = data.cosine_count;
    Mixture mixture;
    for (int j = 0; j < count; j++) {
        std::vector<double> lists(below.cosines + j * cosines, below.cosines + (j + 1) * cosines);
        lists.insert(lists.end(), above.cosines + j * cosines, above.cosines + (j + 1) * cosines);
        const double skewed = j == 0 || j == count - 1 ? 0.1 : j == 1 || j == count - 2 ? 0.4 : 1;
        mixture.push_back(
            {data.kind == THERMAL_SKEWED ? skewed / (count - 3) : 1.0 / count,
             step_at(p.between(below.energies.x[j], above.energies.x[j])), [=](double, double mu) {
                 return listed_cdf(lists.data(), cosines, {0, 1, p.fraction}, false, mu);
             }});
    }
    return mixture;
}

/* The weights are barns. */
inline Mixture mixture_of(const thermal_temperature &thermal, double incident)
{
    Mixture mixture;
    add(mixture, mixture_of(thermal.inelastic, incident), value_of(thermal.inelastic.xs, incident));
    const coherent_elastic &bragg = thermal.coherent;
    for (int i = 0; i < bragg.edge_count && bragg.edges[i] <= incident; i++)
        mixture.push_back(
            {(bragg.sums[i] - (i > 0 ? bragg.sums[i - 1] : 0)) / incident, step_at(incident),
             [=](double, double mu) { return step_at(1 - 2 * bragg.edges[i] / incident)(mu); }});
    const incoherent_elastic &elastic = thermal.incoherent;
    const double c = 2 * incident * elastic.debye_waller;
    if (elastic.kind == INCOHERENT_ANALYTIC)
        mixture.push_back(
            {elastic.bound_xs * -std::expm1(-2 * c) / (2 * c), step_at(incident),
             [=](double, double mu) { return std::expm1(c * (mu + 1)) / std::expm1(2 * c); }});
    if (elastic.kind == INCOHERENT_DISCRETE)
        mixture.push_back(
            {value_of(elastic.xs, incident), step_at(incident), [=](double, double mu) {
                 return listed_cdf(elastic.cosines, elastic.cosine_count,
                                   place_of(elastic.xs.x, elastic.xs.count, incident), true, mu);
             }});
    return mixture;
}

} // namespace reference

#endif
