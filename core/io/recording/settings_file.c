/* Settings from a YAML file, with Mote's keys or with DPIVSoft's. */
#include "core/base/float_mode.h"
#include "core/io/recording/dpivsoft.h"

#include <string.h>
#include <sys/stat.h>
#include <yaml.h>

enum { MAX_FILE_SIZE = 1 << 16, MAX_KEY = 64, MAX_TABLES = 3 };

typedef struct settings_file {
    const char *path;
    yaml_document_t document;
    /* The tables that its keys come from, and the struct that each fills. */
    const mote_setting *tables[MAX_TABLES + 1];
    void *owners[MAX_TABLES];
    mote_recording_settings settings;
    dpivsoft_parameters dpivsoft;
} settings_file;

static const char *text_of(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

static const char *key_of(settings_file *file, const yaml_node_pair_t *entry)
{
    return text_of(yaml_document_get_node(&file->document, entry->key));
}

static int plain_letter(char letter)
{
    if (letter == '_' || letter == ' ')
        return '-';
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static int least(int first, int second)
{
    return first < second ? first : second;
}

/* Levenshtein's distance, blind to letter case and to the mark between words. */
static int spelling_distance(const char *key, const char *name)
{
    int row[MAX_KEY + 1], length = (int)strnlen(key, MAX_KEY);
    for (int i = 0; i <= length; i++)
        row[i] = i;
    for (; *name; name++) {
        int diagonal = row[0]++;
        for (int i = 1; i <= length; i++) {
            int replaced = diagonal + (plain_letter(key[i - 1]) != plain_letter(*name));
            diagonal = row[i];
            row[i] = least(replaced, 1 + least(row[i], row[i - 1]));
        }
    }
    return row[length];
}

typedef struct setting_match {
    const mote_setting *setting;
    void *owner;
    int distance;
} setting_match;

static setting_match nearest_setting(const settings_file *file, const char *key)
{
    setting_match nearest = {.distance = INT32_MAX};
    for (int i = 0; file->tables[i]; i++)
        for (const mote_setting *setting = file->tables[i]; setting->name; setting++) {
            int distance = spelling_distance(key, setting->name);
            if (distance < nearest.distance)
                nearest = (setting_match){setting, file->owners[i], distance};
        }
    return nearest;
}

/* Joins a list with commas, as on the command line. A list of points may nest once. */
static bool append_value(settings_file *file, const yaml_node_t *node, int depth, char *text)
{
    if (node->type == YAML_SCALAR_NODE) {
        size_t used = strlen(text), room = MOTE_TEXT_SIZE - used;
        return (size_t)snprintf(text + used, room, "%s%s", used ? "," : "", text_of(node)) < room &&
               *text_of(node);
    }
    if (node->type != YAML_SEQUENCE_NODE || depth == 0 ||
        node->data.sequence.items.start == node->data.sequence.items.top)
        return false;
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        if (!append_value(file, yaml_document_get_node(&file->document, *item), depth - 1, text))
            return false;
    return true;
}

static bool is_null(const yaml_node_t *node)
{
    const char *text = text_of(node);
    return node->type == YAML_SCALAR_NODE &&
           (!*text || !strcmp(text, "~") || !strcmp(text, "null"));
}

static mote_status read_value(settings_file *file, setting_match match, const yaml_node_t *value,
                              mote_error *error)
{
    const mote_setting *setting = match.setting;
    bool is_list = setting->type == MOTE_SETTING_LIST;
    char text[MOTE_TEXT_SIZE] = "", path[2 * MOTE_TEXT_SIZE];
    if (is_null(value))
        return MOTE_OK;
    if (!append_value(file, value, is_list ? 2 : 0, text))
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "%s must be %s", setting->name,
                         is_list ? "a list of numbers" : "a single value");
    bool is_relative = setting->type == MOTE_SETTING_PATH && *text != '/';
    int folder = is_relative ? (int)(basename(file->path) - file->path) : 0;
    (void)snprintf(path, sizeof path, "%.*s%s", folder, file->path, text);
    return mote_setting_parse(setting, path, match.owner, error);
}

static mote_status read_entry(settings_file *file, const yaml_node_pair_t *first,
                              const yaml_node_pair_t *entry, mote_error *error)
{
    const char *key = key_of(file, entry);
    const yaml_node_t *value = yaml_document_get_node(&file->document, entry->value);
    for (const yaml_node_pair_t *earlier = first; earlier < entry; earlier++)
        if (spelling_distance(key, key_of(file, earlier)) == 0)
            return MOTE_FAIL(error, MOTE_BAD_INPUT, "%s is set twice", key);
    if (spelling_distance(key, "version") == 0)
        return strcmp(text_of(value), "1") == 0
                   ? MOTE_OK
                   : MOTE_FAIL(error, MOTE_BAD_INPUT, "this Mote reads settings of version 1");
    setting_match match = nearest_setting(file, key);
    if (match.distance == 0)
        return read_value(file, match, value, error);
    if (match.distance <= 1 + (int)strnlen(key, MAX_KEY) / 3)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "there is no setting \"%.64s\"; did you mean %s?",
                         key, match.setting->name);
    return MOTE_FAIL(error, MOTE_BAD_INPUT, "there is no setting \"%.64s\"%s", key,
                     file->tables[1] ? "" : " in a file of DPIVSoft's keys");
}

static bool has_dpivsoft_key(settings_file *file, const yaml_node_t *root)
{
    static const char *const starts[] = {"box_size_", "no_boxes_", "no_iter_", "window_1_",
                                         "window_2_"};
    for (const yaml_node_pair_t *entry = root->data.mapping.pairs.start;
         entry < root->data.mapping.pairs.top; entry++)
        for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
            if (strncmp(key_of(file, entry), starts[i], strlen(starts[i])) == 0)
                return true;
    return false;
}

static void choose_tables(settings_file *file, bool is_dpivsoft)
{
    if (is_dpivsoft) {
        dpivsoft_defaults(&file->dpivsoft);
        file->tables[0] = dpivsoft_table();
        file->owners[0] = &file->dpivsoft;
        return;
    }
    file->tables[0] = mote_recording_setting_table();
    file->owners[0] = &file->settings;
    file->tables[1] = mote_piv_setting_table();
    file->owners[1] = &file->settings.piv;
    file->tables[2] = mote_device_setting_table();
    file->owners[2] = &file->settings.device;
}

static mote_status read_document(settings_file *file, mote_error *error)
{
    const yaml_node_t *root = yaml_document_get_root_node(&file->document);
    if (!root || is_null(root))
        return MOTE_OK;
    if (root->type != YAML_MAPPING_NODE)
        return MOTE_FAIL(error, MOTE_BAD_INPUT,
                         "%s:%zu: expected lines such as \"windows: [64, 32]\"", file->path,
                         root->start_mark.line + 1);
    bool is_dpivsoft = has_dpivsoft_key(file, root);
    choose_tables(file, is_dpivsoft);
    const yaml_node_pair_t *first = root->data.mapping.pairs.start;
    for (const yaml_node_pair_t *entry = first; entry < root->data.mapping.pairs.top; entry++) {
        mote_error cause;
        if (read_entry(file, first, entry, &cause) != MOTE_OK)
            return MOTE_FAIL(error, MOTE_BAD_INPUT, "%s:%zu: %s", file->path,
                             yaml_document_get_node(&file->document, entry->key)->start_mark.line +
                                 1,
                             cause.message);
    }
    if (!is_dpivsoft)
        return MOTE_OK;
    return dpivsoft_translate(&file->dpivsoft, file->path, &file->settings, error);
}

static mote_status load_document(settings_file *file, yaml_parser_t *parser, mote_error *error)
{
    if (yaml_parser_load(parser, &file->document))
        return MOTE_OK;
    const char *problem = parser->problem ? parser->problem : "out of memory";
    if (parser->error == YAML_READER_ERROR)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "%s: not UTF-8 text (%s)", file->path, problem);
    return MOTE_FAIL(error, MOTE_BAD_INPUT, "%s:%zu: not valid YAML (%s)", file->path,
                     parser->problem_mark.line + 1, problem);
}

static mote_status read_documents(settings_file *file, yaml_parser_t *parser, mote_error *error)
{
    for (bool has_root = true; has_root;) {
        MOTE_TRY(load_document(file, parser, error));
        const yaml_node_t *root = yaml_document_get_root_node(&file->document);
        has_root = root != NULL;
        mote_status status =
            has_root && !is_null(root) && file->tables[0]
                ? MOTE_FAIL(error, MOTE_BAD_INPUT, "%s:%zu: a second YAML document begins",
                            file->path, root->start_mark.line + 1)
                : read_document(file, error);
        yaml_document_delete(&file->document);
        MOTE_TRY(status);
    }
    if (!file->tables[0])
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "%s holds no settings", file->path);
    return MOTE_OK;
}

static mote_status read_stream(settings_file *file, FILE *stream, mote_error *error)
{
    struct stat facts;
    if (fstat(fileno(stream), &facts) != 0 || S_ISDIR(facts.st_mode) ||
        facts.st_size > MAX_FILE_SIZE)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "%s: not a settings file (YAML of up to %d KiB)",
                         file->path, MAX_FILE_SIZE / 1024);
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    yaml_parser_set_input_file(&parser, stream);
    fenv_t host_mode = float_mode_reset();
    mote_status status = read_documents(file, &parser, error);
    float_mode_restore(&host_mode);
    yaml_parser_delete(&parser);
    return status;
}

mote_status mote_recording_read_settings(const char *path, mote_recording_settings *settings,
                                         mote_error *error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "%s: %m", path);
    settings_file file = {.path = path, .settings = *settings};
    mote_status status = read_stream(&file, stream, error);
    (void)fclose(stream);
    if (status == MOTE_OK)
        *settings = file.settings;
    return status;
}
