#include "core/io/write_text.h"

#include <libxml/xmlstring.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_EXACT_POWER = 22, FLOAT_DIGITS = 9, SAFE_DOUBLE_DIGITS = 15 };

/* digits × 10^exponent */
typedef struct decimal {
    int64_t digits;
    int exponent;
} decimal;

/* Correctly rounded while the power is exact in a double. */
static double times_power_of_ten(double value, int power)
{
    static const double exact[LARGEST_EXACT_POWER + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    for (; power > LARGEST_EXACT_POWER; power -= LARGEST_EXACT_POWER)
        value *= exact[LARGEST_EXACT_POWER];
    for (; power < -LARGEST_EXACT_POWER; power += LARGEST_EXACT_POWER)
        value /= exact[LARGEST_EXACT_POWER];
    return power < 0 ? value / exact[-power] : value * exact[power];
}

/* The exponent of the leading decimal digit, or one less. */
static int leading_exponent(double magnitude)
{
    const double log10_of_2 = 0.30102999566398120;
    return (int)floor(ilogb(magnitude) * log10_of_2);
}

static decimal round_to_exponent(double magnitude, int exponent)
{
    return (decimal){llrint(times_power_of_ten(magnitude, -exponent)), exponent};
}

/* Drops digits while the decimal stays well inside the float's rounding interval. */
static decimal decimal_of_float(float magnitude)
{
    double reach = 0.4999 * ((double)magnitude - (double)nextafterf(magnitude, 0));
    decimal best = round_to_exponent(magnitude, leading_exponent(magnitude) - FLOAT_DIGITS + 1);
    while (best.digits % 10 != 0 || best.digits >= 1000000) {
        decimal shorter = round_to_exponent(magnitude, best.exponent + 1);
        if (fabs(times_power_of_ten((double)shorter.digits, shorter.exponent) - magnitude) > reach)
            break;
        best = shorter;
    }
    return best;
}

static decimal decimal_of_double(double magnitude)
{
    int exponent = leading_exponent(magnitude) - SAFE_DOUBLE_DIGITS + 2;
    if (abs(exponent) <= LARGEST_EXACT_POWER) {
        decimal brief = round_to_exponent(magnitude, exponent);
        if (times_power_of_ten((double)brief.digits, exponent) == magnitude)
            return brief;
    }
    /* Only the digits are kept, so the locale's decimal mark does not matter. */
    char text[2 * NUMBER_TEXT_SIZE];
    (void)snprintf(text, sizeof text, "%.16e", magnitude);
    decimal full = {0, -16};
    const char *letter = text;
    for (; *letter != 'e'; letter++)
        if (*letter >= '0' && *letter <= '9')
            full.digits = full.digits * 10 + (*letter - '0');
    full.exponent += (int)strtol(letter + 1, NULL, 10);
    return full;
}

static char *append(char *text, const char *letters, int count)
{
    memcpy(text, letters, (size_t)count);
    return text + count;
}

char *format_integer(char *text, int64_t value)
{
    char digits[NUMBER_TEXT_SIZE];
    int first = NUMBER_TEXT_SIZE;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        digits[--first] = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        digits[--first] = '-';
    return append(text, digits + first, NUMBER_TEXT_SIZE - first);
}

/* The first `whole` digits go before the decimal point. */
static char *append_with_point(char *text, const char *digits, int count, int whole)
{
    text = append(text, digits, whole);
    return whole == count ? text : append(append(text, ".", 1), digits + whole, count - whole);
}

static char *format_decimal(char *text, decimal number)
{
    static const char zeros[] = "0.000000000000000";
    for (; number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    char digits[NUMBER_TEXT_SIZE];
    int count = (int)(format_integer(digits, number.digits) - digits);
    int whole = count + number.exponent;
    if (whole < -3 || whole > SAFE_DOUBLE_DIGITS)
        return format_integer(append(append_with_point(text, digits, count, 1), "e", 1), whole - 1);
    if (whole <= 0)
        return append(append(text, zeros, 2 - whole), digits, count);
    if (whole > count)
        return append(append(text, digits, count), zeros + 2, whole - count);
    return append_with_point(text, digits, count, whole);
}

static char *format_real(char *text, double value, bool single)
{
    if (isnan(value))
        return append(text, "NaN", 3);
    if (signbit(value))
        *text++ = '-';
    double magnitude = fabs(value);
    if (isinf(magnitude))
        return append(text, "inf", 3);
    if (magnitude == 0)
        return append(text, "0", 1);
    return format_decimal(text, single ? decimal_of_float((float)magnitude)
                                       : decimal_of_double(magnitude));
}

char *format_float(char *text, float value)
{
    return format_real(text, value, true);
}

char *format_double(char *text, double value)
{
    return format_real(text, value, false);
}

void put_doubles(FILE *stream, const double *values, int count)
{
    for (int i = 0; i < count; i++) {
        char text[NUMBER_TEXT_SIZE];
        int length = (int)(format_double(text, values[i]) - text);
        fprintf(stream, "%s%.*s", i ? " " : "", length, text);
    }
}

void put_xml_text(FILE *stream, const char *text)
{
    bool is_unicode = xmlCheckUTF8((const unsigned char *)text);
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++) {
        if (strchr("<>&\"\t\n\r", *letter))
            fprintf(stream, "&#%d;", *letter);
        else
            fputc(*letter < ' ' || (*letter > 127 && !is_unicode) ? '?' : *letter, stream);
    }
}

void put_csv_text(FILE *stream, const char *text)
{
    bool quoted = strpbrk(text, ",;\"\t\n\r") != NULL;
    if (quoted)
        fputc('"', stream);
    if (strspn(text, "=+-@\t\r") > 0)
        fputc('\'', stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    if (quoted)
        fputc('"', stream);
}
