/* A model's XML. Most changes are made to the tree, since few changes to its bytes leave XML. */
#include "tests/fuzz/support.h"

#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

enum { MAX_NODES = 2048, MAX_TEXT = 512 };

static const char *const numbers[] = {"",      "0",      "1",          "2",          "3",
                                      "-1",    "0.5",    "1 1",        "1000",       "65536",
                                      "1e9",   "1e-9",   "1e-45",      "1e-320",     "1e39",
                                      "1e308", "-1e308", "2147483647", "4294967296", "inf"};

typedef struct {
    size_t count;
    xmlNode *nodes[MAX_NODES];
} node_list;

/* Elements, attributes and texts. */
static void list_nodes(xmlNode *first, node_list *list)
{
    for (xmlNode *node = first; node && list->count < MAX_NODES; node = node->next) {
        if (node->type == XML_ELEMENT_NODE || node->type == XML_ATTRIBUTE_NODE ||
            (node->type == XML_TEXT_NODE && !xmlIsBlankNode(node)))
            list->nodes[list->count++] = node;
        if (node->type == XML_ELEMENT_NODE)
            list_nodes((xmlNode *)node->properties, list);
        if (node->type == XML_ELEMENT_NODE || node->type == XML_ATTRIBUTE_NODE)
            list_nodes(node->children, list);
    }
}

static size_t pick(unsigned *seed, size_t count)
{
    return (size_t)rand_r(seed) % count;
}

static void change_text(xmlNode *node, unsigned *seed)
{
    char text[MAX_TEXT + 1];
    const char *old = (const char *)node->content;
    size_t length = strnlen(old, MAX_TEXT);
    if (pick(seed, 4) == 0) {
        memcpy(text, old, length);
        text[LLVMFuzzerMutate((uint8_t *)text, length, MAX_TEXT)] = '\0';
    } else {
        size_t start = pick(seed, length + 1);
        while (start > 0 && old[start - 1] != ' ')
            start--;
        (void)snprintf(text, sizeof text, "%.*s%s%s", (int)start, old,
                       numbers[pick(seed, COUNT_OF(numbers))],
                       old + start + strcspn(old + start, " "));
    }
    xmlNodeSetContent(node, (const xmlChar *)text);
}

static void change_tree(xmlNode *root, unsigned *seed)
{
    static node_list list;
    list.count = 0;
    list_nodes(root->children, &list);
    if (list.count == 0)
        return;
    xmlNode *node = list.nodes[pick(seed, list.count)], *other = list.nodes[pick(seed, list.count)];
    if (node->type == XML_TEXT_NODE) {
        change_text(node, seed);
    } else if (other->type == XML_ELEMENT_NODE || pick(seed, 2)) {
        xmlAddChild(other->type == XML_ELEMENT_NODE ? other : node->parent,
                    xmlDocCopyNode(node, root->doc, 1));
    } else {
        xmlUnlinkNode(node);
        xmlFreeNode(node);
    }
}

static void stay_silent(void *context, const char *format, ...)
{
    (void)context, (void)format;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    xmlSetGenericErrorFunc(NULL, stay_silent);
    xmlDoc *document =
        pick(&seed, 8) ? xmlReadMemory((const char *)data, (int)size, NULL, NULL, XML_PARSE_NONET)
                       : NULL;
    xmlChar *text = NULL;
    int length = 0;
    if (document) {
        change_tree(xmlDocGetRootElement(document), &seed);
        xmlDocDumpMemory(document, &text, &length);
        xmlFreeDoc(document);
    }
    bool fits = length > 0 && (size_t)length <= room;
    if (fits)
        memcpy(data, text, (size_t)length);
    xmlFree(text);
    return fits ? (size_t)length : LLVMFuzzerMutate(data, size, room);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file("model.xml", data, size);
    try_model("model.xml", size % 4 == 0);
    return 0;
}
