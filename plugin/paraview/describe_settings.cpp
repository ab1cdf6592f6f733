// Run by the build: copies a file of xml/ line by line. Each <MoteSettings/> becomes a group of
// properties, and each kind, action and fact gets the numbered method that serves it.
// <MoteEdits/> becomes a table of two columns, and the fact that fills it in the GUI.
// <MoteInclude/> stands for the lines of a file beside it.
#include "mote/source.h"
#include "plugin/paraview/SettingTexts.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <vector>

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

bool lists(const std::string &line, const std::string &name, const std::string &word)
{
    return (" " + attribute(line, name) + " ").find(" " + word + " ") != std::string::npos;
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
    std::string members;
    for (const mote_setting *setting = table; setting->name; setting++) {
        if (lists(line, "omit", setting->name) ||
            !(attribute(line, "only").empty() || lists(line, "only", setting->name)))
            continue;
        put_property(xml, *setting, defaults, lists(line, "basic", setting->name));
        members += "<Property name=\"" + property_name(*setting) + "\"/>";
    }
    if (const std::string label = attribute(line, "label"); !label.empty())
        xml << "<PropertyGroup label=\"" << label << "\">" << members << "</PropertyGroup>\n";
}

void put_settings(std::ostream &xml, const std::string &line, const mote_source_kind *kind)
{
    const mote_source_table *table = kind ? kind->tables : nullptr;
    while (table && table->name && table->name != attribute(line, "table"))
        table++;
    if (!table || !table->name)
        throw std::runtime_error("the kind has no such table");
    std::vector<max_align_t> defaults(table->size / sizeof(max_align_t) + 1);
    if (table->set_defaults)
        table->set_defaults(defaults.data());
    put_group(xml, line, table->settings(), defaults.data());
}

std::string slot(const char *const *names, const std::string &name)
{
    constexpr int slot_count = 16; // in vtkMoteSource.h
    for (int i = 0; i < slot_count && names && names[i]; i++)
        if (names[i] == name)
            return std::to_string(i);
    throw std::runtime_error(name + " is not among the first 16 that the kind lists");
}

std::string fact_attributes(const mote_source_kind *kind, const std::string &fact)
{
    return R"( si_class="vtkSIDataArrayProperty" command="GetFact)" + slot(kind->facts, fact) + '"';
}

void put_edits(std::ostream &xml, const std::string &line, const mote_source_kind *kind)
{
    const std::string name = attribute(line, "name"), table = attribute(line, "table");
    xml << "<StringVectorProperty name=\"" << name << "\" initial_string=\"" << table
        << R"(" command="AddTexts" clean_command="ClearList" repeat_command="1" animateable="0")"
        << R"( number_of_elements_per_command="2" number_of_elements="0"><Hints>)"
        << R"(<ShowComponentLabels><ComponentLabel component="0" label=")"
        << attribute(line, "item") << R"("/><ComponentLabel component="1" label=")"
        << attribute(line, "value")
        << R"("/></ShowComponentLabels><PropertyWidgetDecorator type="GenericDecorator")"
        << R"( mode="visibility" property="Edit" value=")" << attribute(line, "shown")
        << "\"/></Hints><Documentation>" << attribute(line, "help")
        << "</Documentation></StringVectorProperty>\n"
        << "<StringVectorProperty name=\"" << name << "Info\"" << fact_attributes(kind, table)
        << " fact=\"" << table << R"(" information_only="1" panel_visibility="never">)"
        << "<Hints><Fills property=\"" << name << "\"/></Hints></StringVectorProperty>\n";
}

void replace(std::string &line, const std::string &old, const std::string &with)
{
    if (const size_t found = line.find(old); found != std::string::npos)
        line.replace(found, old.size(), with);
}

const mote_source_kind *begin_proxy(std::string &line)
{
    int index = 0;
    while (mote_source_kind_at(index) &&
           mote_source_kind_at(index)->name != attribute(line, "kind"))
        index++;
    if (!mote_source_kind_at(index))
        throw std::runtime_error("there is no such kind");
    replace(line, "<SourceProxy",
            "<MoteSourceProxy post_creation=\"Become" + std::to_string(index) + '"');
    return mote_source_kind_at(index);
}

void put_line(std::ostream &xml, std::string line, const mote_source_kind *&kind)
{
    if (line.find("<MoteSettings") != std::string::npos)
        return put_settings(xml, line, kind);
    if (kind && line.find("<MoteEdits") != std::string::npos)
        return put_edits(xml, line, kind);
    if (!attribute(line, "kind").empty())
        kind = begin_proxy(line);
    if (const std::string action = attribute(line, "action"); kind && !action.empty())
        replace(line,
                " action=", " command=\"Command" + slot(kind->commands, action) + "\" action=");
    if (const std::string fact = attribute(line, "fact"); kind && !fact.empty())
        replace(line, " fact=", fact_attributes(kind, fact) + " fact=");
    if (kind)
        replace(line, "</SourceProxy>",
                R"(<StringVectorProperty name="Look" command="GetLook" information_only="1")"
                R"( number_of_elements="1" panel_visibility="never"/></MoteSourceProxy>)");
    xml << line << '\n';
}

// NOLINTNEXTLINE(misc-no-recursion): an included file is read like any other
void put_file(std::ostream &xml, const std::filesystem::path &path, const mote_source_kind *&kind)
{
    std::ifstream pattern(path);
    int number = 1;
    try {
        for (std::string line; std::getline(pattern, line); number++)
            if (line.find("<MoteInclude") != std::string::npos)
                put_file(xml, path.parent_path() / attribute(line, "file"), kind);
            else
                put_line(xml, line, kind);
        if (!pattern.eof())
            throw std::runtime_error("cannot read it");
    } catch (const std::exception &failure) {
        throw std::runtime_error(path.string() + ':' + std::to_string(number) + ": " +
                                 failure.what());
    }
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 3) {
        std::cerr << "usage: mote_describe_settings PATTERN OUTPUT\n";
        return 2;
    }
    std::ofstream xml(argv[2]);
    const mote_source_kind *kind = nullptr;
    try {
        put_file(xml, argv[1], kind);
    } catch (const std::exception &failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
    return xml.flush() ? 0 : 1;
}
