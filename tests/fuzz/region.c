/* A region's text. The reader's postfix form must agree with a direct evaluation of the text, which
 * uses a stack where the reader recurses, and applies complements where they stand. */
#include "tests/fuzz/support.h"

#include "core/io/openmc/xml.h"

#include <stdlib.h>
#include <string.h>

enum { SURFACES = 6, LONGEST = 4096 };

/* Bit i is the truth in the i-th of the 64 ways to lie above or below the six surfaces. */
typedef uint64_t truth;

static truth above(int surface)
{
    truth bits = 0;
    for (int way = 0; way < 1 << SURFACES; way++)
        bits |= (truth)(way >> surface & 1) << way;
    return bits;
}

static truth evaluate_text(const char *text)
{
    static struct {
        truth any, all, flip;
    } stack[LONGEST], *top;
    top = stack;
    top->any = top->flip = 0;
    top->all = ~(truth)0;
    while (*(text += strspn(text, " \t\r\n"))) {
        char symbol = *text++;
        truth factor = 0;
        if (symbol == '~') {
            top->flip = ~top->flip;
            continue;
        }
        if (symbol == '|' || symbol == '(') {
            truth before = symbol == '|' ? top->any | top->all : 0;
            top += symbol == '(';
            top->any = before;
            top->all = ~(truth)0;
            top->flip = 0;
            continue;
        }
        if (symbol == ')') {
            require(top > stack, "parentheses are balanced");
            factor = top->any | top->all;
            top--;
        } else {
            long id = strtol(text - 1, (char **)&text, 10);
            require(id != 0 && labs(id) <= SURFACES, "the surface exists");
            factor = id > 0 ? above((int)id - 1) : ~above((int)-id - 1);
        }
        top->all &= factor ^ top->flip;
        top->flip = 0;
    }
    require(top == stack, "parentheses are balanced");
    return top->any | top->all;
}

static truth evaluate_terms(const model_cell *cell)
{
    static truth stack[LONGEST];
    int depth = 0;
    for (int at = 0; at < cell->term_count; at++) {
        const region_term *term = &cell->region[at];
        if (term->kind == REGION_BELOW || term->kind == REGION_ABOVE) {
            stack[depth++] = term->kind == REGION_ABOVE ? above(term->value) : ~above(term->value);
            continue;
        }
        require(term->value >= 2 && term->value <= depth, "an operator has its operands");
        for (int i = 1; i < term->value; i++, depth--)
            stack[depth - 2] = term->kind == REGION_AND ? stack[depth - 2] & stack[depth - 1]
                                                        : stack[depth - 2] | stack[depth - 1];
    }
    require(depth == (cell->term_count > 0), "the terms make one region");
    return depth ? stack[0] : ~(truth)0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size >= LONGEST)
        return 0;
    char *text = strndup((const char *)data, size);
    xmlDoc document = {._private = "model.xml"};
    xmlNode content = {.type = XML_TEXT_NODE, .content = (xmlChar *)text};
    xmlAttr region = {.name = (const xmlChar *)"region", .children = &content};
    xmlNode node = {.type = XML_ELEMENT_NODE,
                    .name = (const xmlChar *)"cell",
                    .doc = &document,
                    .properties = &region,
                    .line = 1};
    transport_model model = {0};
    mote_error error = {""};
    reader in = {.model = &model,
                 .error = &error,
                 .surfaces = {.count = SURFACES, .ids = (int[SURFACES]){1, 2, 3, 4, 5, 6}}};
    model_cell cell = {0};
    require(id_map_sort(&in, &in.surfaces) == MOTE_OK, "the surfaces differ");
    if (is_accepted(read_region(&in, &node, &cell), &error))
        require(evaluate_terms(&cell) == evaluate_text(text), "the terms mean what the text does");
    arena_free(&in.scratch);
    arena_free(&model.memory);
    free(text);
    return 0;
}
