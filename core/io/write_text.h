/* Numbers and users' text in the files that Mote writes. Nothing here depends on the locale. */
#ifndef MOTE_IO_WRITE_TEXT_H
#define MOTE_IO_WRITE_TEXT_H

#include <stdint.h>
#include <stdio.h>

#define NUMBER_TEXT_SIZE 32

/* Each writes at most NUMBER_TEXT_SIZE characters, with no terminator, and returns their end.
 * The text reads back as the same value. */
char *format_integer(char *text, int64_t value);
char *format_float(char *text, float value);
char *format_double(char *text, double value);

/* Separated by spaces. */
void put_doubles(FILE *stream, const double *values, int count);

/* Fit for an element's content or a quoted attribute. What XML cannot hold becomes '?'. */
void put_xml_text(FILE *stream, const char *text);

/* One field, which a spreadsheet will not take for a formula. */
void put_csv_text(FILE *stream, const char *text);

#endif
