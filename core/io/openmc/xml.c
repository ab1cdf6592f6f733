#include "core/io/openmc/xml.h"

#include "mote/spelling.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char spaces[] = " \t\r\n";

static int find_word(const char *list, const char *word,
                     int (*compare)(const char *, const char *, size_t))
{
    size_t length = strlen(word);
    for (int position = 0; *list; position++) {
        size_t listed = strcspn(list, " ");
        if (listed == length && compare(list, word, length) == 0)
            return position;
        list += listed + (list[listed] == ' ');
    }
    return NONE;
}

int word_position(const char *list, const char *word)
{
    return find_word(list, word, strncasecmp);
}

static bool is_listed(const char *list, const xmlChar *name)
{
    return find_word(list, (const char *)name, strncmp) != NONE;
}

bool xml_is(const xmlNode *node, const char *names)
{
    return node->type == XML_ELEMENT_NODE && is_listed(names, node->name);
}

static xmlNode *first_named(xmlNode *node, const char *names)
{
    while (node && !xml_is(node, names))
        node = node->next;
    return node;
}

xmlNode *xml_child(const xmlNode *parent, const char *names)
{
    return parent ? first_named(parent->children, names) : NULL;
}

xmlNode *xml_next(const xmlNode *node, const char *names)
{
    return first_named(node->next, names);
}

int xml_count(const xmlNode *parent, const char *names)
{
    int count = 0;
    for (const xmlNode *node = xml_child(parent, names); node; node = xml_next(node, names))
        count++;
    return count;
}

static const char *text_of(const xmlNode *first_child)
{
    bool is_text = first_child && first_child->type == XML_TEXT_NODE && first_child->content;
    return is_text ? (const char *)first_child->content : "";
}

const char *xml_text(const xmlNode *node, const char *field)
{
    if (!node)
        return NULL;
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (strcmp((const char *)attribute->name, field) == 0)
            return text_of(attribute->children);
    const xmlNode *child = xml_child(node, field);
    return child ? text_of(child->children) : NULL;
}

void xml_blame(reader *in, const xmlNode *node, const char *field, const char *format, ...)
{
    char cause[sizeof in->error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *id = xml_text(node, "id");
    const char *name = xml_text(node, "name");
    char subject[256];
    if (id && name && *name)
        (void)snprintf(subject, sizeof subject, "%s %.20s (\"%.100s\")", node->name, id, name);
    else if (id)
        (void)snprintf(subject, sizeof subject, "%s %.20s", node->name, id);
    else
        (void)snprintf(subject, sizeof subject, "<%s>", node->name);
    const xmlNode *child = field ? xml_child(node, field) : NULL;
    error_format(in->error, "%s:%ld: %s %s", (const char *)node->doc->_private,
                 xmlGetLineNo(child ? child : node), subject, cause);
}

mote_status xml_place(reader *in, const xmlNode *node, const char **place)
{
    *place = arena_format(&in->model->memory, "%s:%ld", (const char *)node->doc->_private,
                          xmlGetLineNo(node));
    return *place ? MOTE_OK : MOTE_FAIL(in->error, MOTE_NO_MEMORY, "out of memory");
}

typedef struct {
    char text[96];
} spelling_hint;

/* Only slips are mended: a name further off may be one of OpenMC's that Mote does not support. */
static spelling_hint hint_at(const char *names, const xmlChar *typed)
{
    spelling_hint hint = {""};
    for (int nearest = xmlStrlen(typed) > 5 ? 3 : 2; *names;) {
        char name[64];
        size_t length = strcspn(names, " ");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, names);
        int distance = mote_spelling_distance((const char *)typed, name);
        if (distance < nearest) {
            nearest = distance;
            (void)snprintf(hint.text, sizeof hint.text, "; did you mean %s?", name);
        }
        names += length + (names[length] == ' ');
    }
    return hint;
}

mote_status xml_allow(reader *in, const xmlNode *node, const char *names)
{
    if (!node)
        return MOTE_OK;
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (!attribute->ns && !is_listed(names, attribute->name))
            return XML_REFUSE(in, node, NULL,
                              "has the attribute \"%s\", which is unknown or not supported%s",
                              attribute->name, hint_at(names, attribute->name).text);
    for (const xmlNode *child = node->children; child; child = child->next)
        if (child->type == XML_ELEMENT_NODE && !is_listed(names, child->name))
            return XML_REFUSE(in, node, (const char *)child->name,
                              "holds <%s>, which is unknown or not supported%s", child->name,
                              hint_at(names, child->name).text);
    return MOTE_OK;
}

mote_status xml_require(reader *in, const xmlNode *node, const char *names)
{
    while (*names) {
        char field[32];
        size_t length = strcspn(names, " ");
        (void)snprintf(field, sizeof field, "%.*s", (int)length, names);
        if (!xml_text(node, field))
            return XML_BAD(in, node, NULL, "lacks \"%s\"", field);
        names += length + (names[length] == ' ');
    }
    return MOTE_OK;
}

mote_status xml_name(reader *in, const xmlNode *node, const char **name)
{
    const char *text = xml_text(node, "name");
    *name = text ? arena_format(&in->model->memory, "%s", text) : "";
    return *name ? MOTE_OK : MOTE_FAIL(in->error, MOTE_NO_MEMORY, "out of memory");
}

mote_status xml_choice(reader *in, const xmlNode *node, const char *field, const char *choices,
                       int *choice)
{
    const char *text = xml_text(node, field);
    if (!text)
        return MOTE_OK;
    int position = word_position(choices, text);
    if (position == NONE)
        return XML_REFUSE(in, node, field,
                          "has %s \"%.60s\", which is not supported; use one of: %s", field, text,
                          choices);
    *choice = position;
    return MOTE_OK;
}

mote_status xml_flag(reader *in, const xmlNode *node, const char *field, bool *value)
{
    int choice = *value;
    MOTE_TRY(xml_choice(in, node, field, "false true 0 1 no yes f t n y", &choice));
    *value = choice % 2;
    return MOTE_OK;
}

static bool parse_integer(const char *word, int64_t minimum, int64_t maximum, int64_t *value)
{
    char *end = NULL;
    errno = 0;
    *value = strtoll(word, &end, 10);
    if (*end && strchr(".eE", *end)) { /* as scripts write a count: 1000.0 or 1e+06 */
        double real = strtod(word, &end);
        if (real != floor(real) || fabs(real) > 0x1p53)
            return false;
        *value = (int64_t)real;
    }
    return end != word && !*end && errno == 0 && *value >= minimum && *value <= maximum;
}

bool parse_int(const char *word, int *value)
{
    int64_t wide = 0;
    if (!parse_integer(word, -INT_MAX, INT_MAX, &wide))
        return false;
    *value = (int)wide;
    return true;
}

static mote_status read_integer(reader *in, const xmlNode *node, const char *field, int64_t minimum,
                                int64_t maximum, int64_t *value)
{
    const char *text = xml_text(node, field);
    if (text && !parse_integer(text, minimum, maximum, value))
        return XML_BAD(in, node, field,
                       "has %s \"%.60s\", which is not a whole number from %lld to %lld", field,
                       text, (long long)minimum, (long long)maximum);
    return MOTE_OK;
}

mote_status xml_int64(reader *in, const xmlNode *node, const char *field, int64_t minimum,
                      int64_t *value)
{
    return read_integer(in, node, field, minimum, INT64_MAX, value);
}

mote_status xml_int(reader *in, const xmlNode *node, const char *field, int minimum, int *value)
{
    int64_t wide = *value;
    MOTE_TRY(read_integer(in, node, field, minimum, INT_MAX, &wide));
    *value = (int)wide;
    return MOTE_OK;
}

static const char *skip_word(const char *text)
{
    text += strcspn(text, spaces);
    return text + strspn(text, spaces);
}

static int count_words(const char *text)
{
    int count = 0;
    for (; text && *text; text = skip_word(text))
        count++;
    return count;
}

static mote_status parse_numbers(reader *in, const xmlNode *node, const char *field,
                                 bool may_be_infinite, double *values)
{
    for (const char *text = xml_text(node, field); text && *text; text = skip_word(text)) {
        char *end = NULL;
        double value = strtod(text, &end);
        int length = (int)strcspn(text, spaces);
        if (end != text + length || isnan(value) || (isinf(value) && !may_be_infinite))
            return XML_BAD(in, node, field, "has \"%.*s\" in %s, which is not a finite number",
                           length < 60 ? length : 60, text, field);
        *values++ = value;
    }
    return MOTE_OK;
}

mote_status xml_doubles(reader *in, const xmlNode *node, const char *field, int count,
                        double *values)
{
    const char *text = xml_text(node, field);
    if (text && count_words(text) != count)
        return XML_BAD(in, node, field, "needs %d number%s in %s, separated by spaces, but has %d",
                       count, count == 1 ? "" : "s", field, count_words(text));
    return parse_numbers(in, node, field, false, values);
}

mote_status xml_amount(reader *in, const xmlNode *node, const char *field, double *value)
{
    MOTE_TRY(xml_doubles(in, node, field, 1, value));
    if (xml_text(node, field) && *value < 0)
        return XML_BAD(in, node, field, "has a negative %s", field);
    return MOTE_OK;
}

mote_status xml_words(reader *in, const xmlNode *node, const char *field, word_list *list)
{
    const char *text = xml_text(node, field);
    list->count = count_words(text);
    SCRATCH_NEW(in, list->words, list->count);
    char *copy = arena_format(&in->scratch, "%s", text ? text : "");
    if (!copy)
        return MOTE_FAIL(in->error, MOTE_NO_MEMORY, "out of memory");
    char *rest = NULL;
    for (int i = 0; i < list->count; i++)
        list->words[i] = strtok_r(i ? NULL : copy, spaces, &rest);
    return MOTE_OK;
}

mote_status xml_numbers(reader *in, const xmlNode *node, const char *field, number_list *list)
{
    list->count = count_words(xml_text(node, field));
    MODEL_NEW(in, list->values, list->count);
    return parse_numbers(in, node, field, false, list->values);
}

mote_status xml_limits(reader *in, const xmlNode *node, const char *field, number_list *list)
{
    list->count = count_words(xml_text(node, field));
    MODEL_NEW(in, list->values, list->count);
    return parse_numbers(in, node, field, true, list->values);
}

mote_status xml_check_edges(reader *in, const xmlNode *node, const char *field, number_list edges)
{
    bool rises = edges.count >= 2;
    for (int i = 1; i < edges.count; i++)
        rises &= edges.values[i] > edges.values[i - 1];
    return rises ? MOTE_OK
                 : XML_BAD(in, node, field, "needs two or more rising numbers in %s", field);
}

static int compare_entries(const void *first, const void *second)
{
    const struct id_entry *a = first;
    const struct id_entry *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

mote_status id_map_sort(reader *in, id_map *map)
{
    SCRATCH_NEW(in, map->sorted, map->count);
    for (int i = 0; i < map->count; i++)
        map->sorted[i] = (struct id_entry){map->ids[i], i};
    qsort(map->sorted, (size_t)map->count, sizeof *map->sorted, compare_entries);
    for (int i = 1; i < map->count; i++) {
        if (map->sorted[i].id != map->sorted[i - 1].id)
            continue;
        int a = map->sorted[i - 1].index;
        int b = map->sorted[i].index;
        return XML_BAD(in, map->nodes[a > b ? a : b], NULL, "has the same id as the %s on line %ld",
                       map->noun, xmlGetLineNo(map->nodes[a > b ? b : a]));
    }
    return MOTE_OK;
}

mote_status xml_index(reader *in, const xmlNode *parent, const char *names, const char *noun,
                      id_map *map)
{
    *map = (id_map){.noun = noun, .count = xml_count(parent, names)};
    SCRATCH_NEW(in, map->nodes, map->count);
    SCRATCH_NEW(in, map->ids, map->count);
    int index = 0;
    for (xmlNode *node = xml_child(parent, names); node; node = xml_next(node, names), index++) {
        map->nodes[index] = node;
        MOTE_TRY(xml_require(in, node, "id"));
        MOTE_TRY(xml_int(in, node, "id", 0, &map->ids[index]));
    }
    return id_map_sort(in, map);
}

int id_map_find(const id_map *map, int id)
{
    const struct id_entry *found = bsearch(&(struct id_entry){.id = id}, map->sorted,
                                           (size_t)map->count, sizeof *found, compare_entries);
    return found ? found->index : NONE;
}

mote_status xml_resolve(reader *in, const xmlNode *node, const char *field, const char *word,
                        const id_map *map, int *index)
{
    int id = 0;
    if (!parse_int(word, &id))
        return XML_BAD(in, node, field, "has \"%.60s\" in %s, which is not the id of a %s", word,
                       field, map->noun);
    *index = id_map_find(map, id);
    if (*index == NONE)
        return XML_BAD(in, node, field, "uses %s %d, which is not defined", map->noun, id);
    return MOTE_OK;
}

mote_status xml_reference(reader *in, const xmlNode *node, const char *field, const id_map *map,
                          int *index)
{
    const char *text = xml_text(node, field);
    return text ? xml_resolve(in, node, field, text, map, index) : MOTE_OK;
}

mote_status xml_references(reader *in, const xmlNode *node, const char *field, const id_map *map,
                           int *count, int **indices)
{
    word_list list;
    MOTE_TRY(xml_words(in, node, field, &list));
    *count = list.count;
    MODEL_NEW(in, *indices, list.count);
    for (int i = 0; i < list.count; i++)
        MOTE_TRY(xml_resolve(in, node, field, list.words[i], map, &(*indices)[i]));
    return MOTE_OK;
}
