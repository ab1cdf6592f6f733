/* Random numbers, and what is made of them. */
extern "C" {
#include "core/transport/compile/words.h"
#include "tests/engine/shim.h"
}

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <vector>

namespace
{

constexpr int sample_count = 200000;

/* Kolmogorov's statistic; a right distribution exceeds 1.95 once in a thousand times. */
void expect_distribution(std::vector<float> samples, const std::function<double(double)> &cdf)
{
    std::sort(samples.begin(), samples.end());
    const auto count = static_cast<double>(samples.size());
    double distance = 0;
    for (size_t i = 0; i < samples.size(); i++)
        distance =
            std::max(distance, std::abs(cdf(samples[i]) - (static_cast<double>(i) + 0.5) / count));
    EXPECT_LT(distance * std::sqrt(count), 1.95);
}

/* The known answers that come with Random123 (D. E. Shaw Research). */
TEST(philox, gives_the_known_answers)
{
    using Words = std::array<uint32_t, 4>;
    const struct {
        Words counter;
        uint32_t key[2];
        Words answer;
    } known[] = {
        {{0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
         {0xa4093822, 0x299f31d0},
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}};
    for (const auto &[counter, key, answer] : known) {
        Words result;
        shim_philox(counter.data(), key, result.data());
        EXPECT_EQ(result, answer);
    }
}

TEST(uniforms, are_midpoints_and_never_0_or_1)
{
    EXPECT_EQ(shim_uniform(0), 0x1p-24F);
    EXPECT_EQ(shim_uniform(0x1ff), 0x1p-24F);
    EXPECT_EQ(shim_uniform(0x200), 3 * 0x1p-24F);
    EXPECT_EQ(shim_uniform(~0U), 1 - 0x1p-24F);
}

/* Each of a step's five uniforms, over 100 steps of successive histories. */
std::array<std::vector<float>, 5> step_uniforms()
{
    std::array<std::vector<float>, 5> series;
    for (int i = 0; i < sample_count; i++) {
        float uniforms[5];
        shim_step_uniforms(i / 100, i % 100, uniforms);
        for (int use = 0; use < 5; use++)
            series[use].push_back(uniforms[use]);
    }
    return series;
}

/* The n-th moment is 1 / (n + 1), so its variance is 1 / (2n + 1) less that squared. */
TEST(uniforms, have_the_right_moments_and_distribution)
{
    for (const std::vector<float> &samples : step_uniforms()) {
        for (int n = 1; n <= 4; n++) {
            double sum = 0;
            for (float sample : samples)
                sum += std::pow(sample, n);
            const double variance = 1.0 / (2 * n + 1) - 1.0 / ((n + 1) * (n + 1));
            EXPECT_NEAR(sum / sample_count, 1.0 / (n + 1), 4 * std::sqrt(variance / sample_count));
        }
        expect_distribution(samples, [](double x) { return x; });
    }
}

/* Pairs fill a 16 x 16 grid evenly: chi-squared has mean 255 and variance 510. */
TEST(uniforms, are_independent_between_uses_steps_and_histories)
{
    const auto series = step_uniforms();
    for (int lag : {0, 1, 100})
        for (int first = 0; first < 5; first++)
            for (int second = lag ? 0 : first + 1; second < 5; second++) {
                std::array<double, 256> counts = {};
                for (int i = lag; i < sample_count; i++)
                    counts[16 * static_cast<int>(16 * series[first][i - lag]) +
                           static_cast<int>(16 * series[second][i])]++;
                const double expected = (sample_count - lag) / 256.0;
                double chi_squared = 0;
                for (double count : counts)
                    chi_squared += (count - expected) * (count - expected) / expected;
                EXPECT_NEAR(chi_squared, 255, 4.5 * std::sqrt(510));
            }
}

/* Counts, for each choice, the 32-bit words that draw it. */
TEST(alias_table, holds_each_probability_to_32_bits)
{
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; trial++) {
        const int choices = 1 + trial % 70;
        std::vector<double> weights(choices);
        for (double &weight : weights)
            weight = random() % 4 ? std::pow(10.0, -static_cast<double>(random() % 800) / 100) : 0;
        weights[random() % choices] = 1;
        const auto mask = static_cast<uint32_t>(alias_mask(choices));
        std::vector<double> scratch(mask + 1);
        std::vector<double> shares(mask + 1);
        std::vector<int32_t> entries(mask + 1);
        fill_alias_table(weights.data(), choices, scratch.data(), entries.data());
        for (uint32_t i = 0; i <= mask; i++) {
            const double kept = (static_cast<uint32_t>(entries[i]) & ~mask) * 0x1p-32;
            shares[i] += kept / (mask + 1);
            shares[entries[i] & mask] += (1 - kept) / (mask + 1);
        }
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        weights.resize(mask + 1);
        for (uint32_t i = 0; i <= mask; i++)
            EXPECT_NEAR(shares[i], weights[i] / total, weights[i] > 0 ? (mask + 1) * 0x1p-32 : 0);
    }
}

TEST(deflection, keeps_the_cosine_and_turns_evenly_about_any_axis)
{
    const float axes[][3] = {
        {0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {0.48F, -0.6F, -0.64F}, {1e-4F, 0, -1}};
    for (const auto &axis : axes)
        for (float mu : {-1.0F, -0.3F, 0.0F, 0.9F, 1.0F}) {
            double mean[3] = {};
            for (int eighth = 0; eighth < 8; eighth++) {
                float u[3];
                shim_deflected(axis, mu, (static_cast<float>(eighth) + 0.3F) / 8, u);
                EXPECT_NEAR(std::inner_product(u, u + 3, axis, 0.0), mu, 1e-6);
                EXPECT_NEAR(std::inner_product(u, u + 3, u, 0.0), 1, 1e-6);
                for (int i = 0; i < 3; i++)
                    mean[i] += u[i] / 8;
            }
            for (int i = 0; i < 3; i++)
                EXPECT_NEAR(mean[i], mu * axis[i], 1e-6);
        }
}

model_distribution law_of(distribution_kind kind, std::array<double, 4> parameters)
{
    model_distribution law = {};
    law.kind = kind;
    std::copy(parameters.begin(), parameters.end(), law.parameters);
    return law;
}

void expect_law(const model_distribution &law, const std::function<double(double)> &cdf)
{
    std::vector<float> samples(sample_count);
    ASSERT_TRUE(shim_sample(&law, sample_count, samples.data()));
    expect_distribution(samples, cdf);
}

/* Each against its integral in closed form. */
TEST(source_laws, follow_their_formulas)
{
    expect_law(law_of(DISTRIBUTION_POWER_LAW, {0, 3, 2}), [](double x) { return x * x * x / 27; });
    expect_law(law_of(DISTRIBUTION_POWER_LAW, {1e-3, 1e6, -1}),
               [](double x) { return std::log10(x / 1e-3) / 9; });
    expect_law(law_of(DISTRIBUTION_NORMAL, {14, 2, -INFINITY, INFINITY}),
               [](double x) { return 0.5 * std::erfc((14 - x) / std::sqrt(8)); });
    expect_law(law_of(DISTRIBUTION_MAXWELL, {1.3e6}), [](double x) {
        const double root = std::sqrt(x / 1.3e6);
        return std::erf(root) - 2 / std::sqrt(M_PI) * root * std::exp(-root * root);
    });
    expect_law(law_of(DISTRIBUTION_WATT, {0.988e6, 2.249e-6}), [](double x) {
        const double root = std::sqrt(x / 0.988e6);
        const double drift = std::sqrt(0.988 * 2.249) / 2;
        const auto bell = [](double t) { return std::exp(-t * t); };
        return (std::erf(root - drift) + std::erf(root + drift)) / 2 -
               (bell(root - drift) - bell(root + drift)) / (2 * drift * std::sqrt(M_PI));
    });
}

TEST(source_laws, mix_tables_by_their_shares)
{
    double edges[] = {0, 1, 2};
    double peak[] = {0, 5, 0};
    double steps[] = {1, 3};
    double shares[] = {1, 3};
    model_distribution parts[] = {{DISTRIBUTION_LINEAR, {}, 3, edges, peak, nullptr},
                                  {DISTRIBUTION_HISTOGRAM, {}, 3, edges, steps, nullptr}};
    expect_law({DISTRIBUTION_MIXTURE, {}, 2, nullptr, shares, parts}, [](double x) {
        const double triangle = x < 1 ? x * x / 2 : 1 - (2 - x) * (2 - x) / 2;
        const double stairs = x < 1 ? x / 4 : (3 * x - 2) / 4;
        return 0.25 * triangle + 0.75 * stairs;
    });
}

} // namespace
