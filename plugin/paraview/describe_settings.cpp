// Run by the build: copies xml/Mote.xml, turning each <MoteSettings/> line into a group of
// properties, one for each entry of a setting table.
#include "mote/recording.h"
#include "mote/transport.h"
#include "plugin/paraview/SettingTexts.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <iostream>

namespace
{

std::string attribute(const std::string &line, const std::string &name)
{
    const std::string opening = " " + name + "=\"";
    const size_t found = line.find(opening);
    if (found == std::string::npos)
        return "";
    const size_t start = found + opening.size();
    return line.substr(start, line.find('"', start) - start);
}

std::string escaped(const std::string &text)
{
    std::string safe;
    for (const char letter : text)
        if (letter == '<' || letter == '&' || letter == '"')
            safe += "&#" + std::to_string(letter) + ";";
        else
            safe += letter;
    return safe;
}

// "cross-sections" becomes "CrossSections", which ParaView labels "Cross Sections".
std::string property_name(const mote_setting &setting)
{
    std::string name;
    for (const char *letter = setting.name; *letter; letter++) {
        const bool starts_word = letter == setting.name || letter[-1] == '-';
        if (*letter != '-')
            name += starts_word ? static_cast<char>(std::toupper(*letter)) : *letter;
    }
    return name;
}

struct PropertyKind {
    const char *element;
    const char *attributes;
    const char *children;
};

// Numbers get no range, because ParaView would show a slider. The core checks them.
PropertyKind property_kind(mote_setting_type type)
{
    const char *const text = R"(command="SetText" number_of_elements="1")";
    const char *const integer = R"(command="SetInteger" number_of_elements="1")";
    switch (type) {
    case MOTE_SETTING_FLAG:
        return {"IntVectorProperty", integer, R"(<BooleanDomain name="flag"/>)"};
    case MOTE_SETTING_INTEGER:
        return {"IntVectorProperty", integer, ""};
    case MOTE_SETTING_REAL:
        return {"DoubleVectorProperty", R"(command="SetReal" number_of_elements="1")", ""};
    case MOTE_SETTING_LIST:
        return {"DoubleVectorProperty",
                R"(command="AddToList" clean_command="ClearList" repeat_command="1")"
                R"( number_of_elements_per_command="1")",
                ""};
    case MOTE_SETTING_PATH:
        return {"StringVectorProperty", text,
                R"(<FileListDomain name="files"/><Hints><AcceptAnyFile/></Hints>)"};
    case MOTE_SETTING_CHOICE:
    case MOTE_SETTING_TEXT:
        break;
    }
    return {"StringVectorProperty", text, ""};
}

void put_default(std::ostream &xml, const mote_setting &setting, std::string text)
{
    if (setting.type == MOTE_SETTING_LIST) {
        const auto count = text.empty() ? 0 : 1 + std::count(text.begin(), text.end(), ',');
        std::replace(text.begin(), text.end(), ',', ' ');
        xml << " number_of_elements=\"" << count << '"';
        if (count == 0)
            return;
    }
    xml << " default_values=\"" << escaped(text) << '"';
}

void put_property(std::ostream &xml, const mote_setting &setting, const void *defaults,
                  bool is_basic)
{
    const PropertyKind kind = property_kind(setting.type);
    xml << '<' << kind.element << " name=\"" << property_name(setting) << "\" initial_string=\""
        << setting.name << "\" " << kind.attributes << " animateable=\"0\" panel_visibility=\""
        << (is_basic ? "default" : "advanced") << '"';
    put_default(xml, setting, mote::setting_text(setting, defaults));
    xml << '>' << kind.children;
    if (setting.type == MOTE_SETTING_CHOICE) {
        xml << R"(<StringListDomain name="choices">)";
        for (const char *const *choice = setting.choices; *choice; choice++)
            xml << "<String value=\"" << escaped(*choice) << "\"/>";
        xml << "</StringListDomain>";
    }
    // A list is shown as a table, which has no label but its column's.
    if (setting.type == MOTE_SETTING_LIST)
        xml << R"(<Hints><ShowComponentLabels><ComponentLabel component="0" label=")"
            << setting.name << R"("/></ShowComponentLabels></Hints>)";
    xml << "<Documentation>" << escaped(setting.help);
    if (setting.unit)
        xml << " [" << escaped(setting.unit) << ']';
    xml << "</Documentation></" << kind.element << ">\n";
}

void put_group(std::ostream &xml, const std::string &line, const mote_setting *table,
               const void *defaults)
{
    const std::string basic = " " + attribute(line, "basic") + " ";
    std::string members;
    for (const mote_setting *setting = table; setting->name; setting++) {
        const std::string word = " " + std::string(setting->name) + " ";
        put_property(xml, *setting, defaults, basic.find(word) != std::string::npos);
        members += "<Property name=\"" + property_name(*setting) + "\"/>";
    }
    xml << "<PropertyGroup label=\"" << attribute(line, "label") << "\">" << members
        << "</PropertyGroup>\n";
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 3) {
        std::cerr << "usage: mote_describe_settings PATTERN OUTPUT\n";
        return 2;
    }
    const mote_transport_settings transport = mote_transport_default_settings();
    mote_recording_settings recording;
    mote_recording_default_settings(&recording);
    const std::map<std::string, std::pair<const mote_setting *, const void *>> tables = {
        {"transport", {mote_transport_setting_table(), &transport}},
        {"recording", {mote_recording_setting_table(), &recording}},
        {"piv", {mote_piv_setting_table(), &recording.piv}},
        {"device", {mote_device_setting_table(), &recording.device}}};

    std::ifstream pattern(argv[1]);
    std::ofstream xml(argv[2]);
    for (std::string line; std::getline(pattern, line);) {
        const auto table = tables.find(attribute(line, "table"));
        if (table == tables.end())
            xml << line << '\n';
        else
            put_group(xml, line, table->second.first, table->second.second);
    }
    return pattern.eof() && xml.flush() ? 0 : 1;
}
