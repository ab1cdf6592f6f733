/* Files to trees, without the network, entities or a word on the terminal. */
#include "core/base/digest.h"
#include "core/io/openmc/xml.h"

#include <fcntl.h>
#include <libxml/parser.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *path;
    mote_error *error;
    bool has_failed;
} parse_report;

/* The first error is the cause, and the rest follow from it. */
static void keep_first_error(void *context, const xmlError *found)
{
    parse_report *report = context;
    if (report->has_failed || found->level != XML_ERR_FATAL)
        return;
    report->has_failed = true;
    const char *cause = found->message ? found->message : "";
    error_format(report->error, "%s:%d: malformed XML: %.*s", report->path, found->line,
                 (int)strcspn(cause, "\n"), cause);
}

/* libxml2 fixes this signature. NOLINTNEXTLINE(readability-non-const-parameter) */
static void refuse_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                          const xmlChar *system_id, xmlChar *content)
{
    (void)type, (void)public_id, (void)system_id, (void)content;
    xmlParserCtxt *parser = context;
    parse_report *report = parser->_private;
    report->has_failed = true;
    error_format(report->error, "%s:%d: the XML entity \"%s\" is not supported; write it out",
                 report->path, parser->input->line, name);
    xmlStopParser(parser);
}

static xmlDoc *parse(int descriptor, parse_report *report)
{
    xmlInitParser();
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser)
        return NULL;
    parser->_private = report;
    parser->sax->entityDecl = refuse_entity;
    /* Without these nodes, the text of an element is in one piece. */
    parser->sax->comment = NULL;
    parser->sax->processingInstruction = NULL;
    xmlStructuredErrorFunc host_handler = xmlStructuredError;
    void *host_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(report, (xmlStructuredErrorFunc)keep_first_error);
    xmlDoc *document = xmlCtxtReadFd(parser, descriptor, NULL, NULL,
                                     XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_NODICT |
                                         XML_PARSE_HUGE | XML_PARSE_BIG_LINES);
    xmlSetStructuredErrorFunc(host_context, host_handler);
    xmlFreeParserCtxt(parser);
    return document;
}

static const char spaces[] = " \t\r\n";

static void trim(char *text)
{
    const char *start = text + strspn(text, spaces);
    size_t length = strlen(start);
    while (length > 0 && strchr(spaces, start[length - 1]))
        length--;
    memmove(text, start, length);
    text[length] = '\0';
}

static void add_text(uint64_t *digest, const xmlChar *text)
{
    if (text && *text)
        digest_text(digest, (const char *)text);
}

/* A checkpoint stays valid when these change. The library counts by its data, not its name. */
static const char outside_digest[] = "batches trigger keff_trigger verbosity output state_point "
                                     "source_point plots cross_sections";

/* Trims every text and adds the element to the digest. */
static mote_status prepare(reader *in, xmlNode *node, int depth, uint64_t *digest)
{
    if (depth > MAX_NESTING * 2)
        return XML_BAD(in, node, NULL, "is nested too deeply");
    uint64_t unused = 0;
    if (xml_is(node, outside_digest))
        digest = &unused;
    add_text(digest, node->name);
    for (xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (attribute->children && attribute->children->content) {
            trim((char *)attribute->children->content);
            add_text(digest, attribute->name);
            add_text(digest, attribute->children->content);
        }
    for (xmlNode *child = node->children; child; child = child->next)
        if (child->type == XML_ELEMENT_NODE) {
            MOTE_TRY(prepare(in, child, depth + 1, digest));
        } else if (child->type == XML_TEXT_NODE && child->content) {
            trim((char *)child->content);
            add_text(digest, child->content);
        }
    return MOTE_OK;
}

mote_status xml_load(reader *in, const char *path, xmlNode **root)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return MOTE_FAIL(in->error, MOTE_BAD_INPUT, "cannot read %s: %m", path);
    parse_report report = {.path = path, .error = in->error};
    xmlDoc *document = parse(descriptor, &report);
    close(descriptor);
    if (document)
        in->documents[in->document_count++] = document;
    if (report.has_failed)
        return MOTE_BAD_INPUT;
    *root = document ? xmlDocGetRootElement(document) : NULL;
    if (!*root)
        return MOTE_FAIL(in->error, MOTE_BAD_INPUT, "%s is not an XML file", path);
    document->_private = (void *)path;
    /* A sum, so that it does not matter which of the separate files was named. */
    uint64_t digest = EMPTY_DIGEST;
    MOTE_TRY(prepare(in, *root, 0, &digest));
    in->model->digest += digest;
    return note_input(in, path);
}
