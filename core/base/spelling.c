#include "mote/spelling.h"

#include <stdbool.h>
#include <string.h>

enum { LONGEST = 64 };

static int plain_letter(char letter)
{
    if (letter == '_' || letter == ' ')
        return '-';
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool is_same(char first, char second)
{
    return plain_letter(first) == plain_letter(second);
}

static int least(int first, int second)
{
    return first < second ? first : second;
}

/* The optimal string alignment distance, keeping the last three rows of its table. */
int mote_spelling_distance(const char *typed, const char *name)
{
    int rows[3][LONGEST + 1], length = (int)strnlen(typed, LONGEST), j = 0;
    for (int i = 0; i <= length; i++)
        rows[0][i] = i;
    for (; name[j]; j++) {
        int *row = rows[(j + 1) % 3];
        const int *last = rows[j % 3], *before = rows[(j + 2) % 3];
        row[0] = j + 1;
        for (int i = 0; i < length; i++) {
            row[i + 1] =
                least(last[i] + !is_same(typed[i], name[j]), 1 + least(row[i], last[i + 1]));
            if (i > 0 && j > 0 && is_same(typed[i], name[j - 1]) && is_same(typed[i - 1], name[j]))
                row[i + 1] = least(row[i + 1], before[i - 1] + 1);
        }
    }
    return rows[j % 3][length];
}

void mote_suggestion_consider(mote_suggestion *suggestion, const char *name)
{
    int distance = mote_spelling_distance(suggestion->typed, name);
    int allowed = (2 + (int)strnlen(suggestion->typed, LONGEST)) / 3;
    if (suggestion->name ? distance < suggestion->distance : distance <= allowed)
        *suggestion = (mote_suggestion){suggestion->typed, name, distance};
}
