// Settings as text, which is how the sources hold their properties.
#ifndef MOTE_PLUGIN_SETTING_TEXTS_H
#define MOTE_PLUGIN_SETTING_TEXTS_H

#include "mote/settings.h"

#include <charconv>
#include <string>

namespace mote
{

// The shortest text that reads back as this number, whatever the locale.
template <typename Number>
std::string number_text(Number value)
{
    char text[32];
    return {text, std::to_chars(text, text + sizeof text, value).ptr};
}

inline std::string list_text(const mote_list &list)
{
    std::string text;
    for (int i = 0; i < list.count; i++)
        text += (i ? "," : "") + number_text(list.values[i]);
    return text;
}

inline std::string setting_text(const mote_setting &setting, const void *settings)
{
    const void *field = static_cast<const char *>(settings) + setting.offset;
    switch (setting.type) {
    case MOTE_SETTING_FLAG:
        return *static_cast<const bool *>(field) ? "1" : "0";
    case MOTE_SETTING_INTEGER:
        return number_text(*static_cast<const int64_t *>(field));
    case MOTE_SETTING_REAL:
        return number_text(*static_cast<const double *>(field));
    case MOTE_SETTING_CHOICE:
        return setting.choices[*static_cast<const int *>(field)];
    case MOTE_SETTING_LIST:
        return list_text(*static_cast<const mote_list *>(field));
    case MOTE_SETTING_TEXT:
    case MOTE_SETTING_PATH:
        break;
    }
    return static_cast<const char *>(field);
}

} // namespace mote

#endif
