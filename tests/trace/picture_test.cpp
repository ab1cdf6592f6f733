// What the picture shows, and that it can be read, in a large, a small and a narrow view.
#include "tests/trace/shim.h"
#include "tests/trace/traces.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <string_view>

namespace
{

struct view {
    int width, height;
    int smallest_number; // pixels
};

constexpr view large = {1920, 1080, 15}, small = {1280, 720, 10}, narrow = {640, 900, 8};

bool contains(const place &outer, const place &inner)
{
    return inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width + 1 &&
           inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height + 1;
}

bool overlap(const place &first, const place &second)
{
    return first.x < second.x + second.width && second.x < first.x + first.width &&
           first.y < second.y + second.height && second.y < first.y + first.height;
}

class Picture
{
  public:
    void plan(const Trace &trace, const view &size)
    {
        size_ = size;
        sketch_plan(sketch_.get(), trace.get(), size.width, size.height);
    }

    void draw(const mote_trace_step &step, double progress = 1)
    {
        const mark *first = nullptr;
        const int count = sketch_draw(sketch_.get(), step.start + progress * step.duration, &first);
        REQUIRE(count > 0);
        marks_.assign(first, first + count);
    }

    std::vector<mark> all(mark_kind kind) const
    {
        std::vector<mark> found;
        std::copy_if(marks_.begin(), marks_.end(), std::back_inserter(found),
                     [&](const mark &each) { return each.kind == kind; });
        return found;
    }

    const mark *find(mark_kind kind, const place &area) const
    {
        for (const mark &each : marks_)
            if (each.kind == kind && contains(area, each.area))
                return &each;
        return nullptr;
    }

    place cell(int array, int index) const
    {
        return sketch_cell(sketch_.get(), array, index);
    }

    std::string words() const
    {
        std::string text = " ";
        for (const mark &each : all(MARK_TEXT))
            text.append(each.text).append(" ");
        return text;
    }

    void check_nothing_is_cut_off_or_overprinted() const
    {
        std::vector<mark> texts = all(MARK_TEXT);
        std::sort(texts.begin(), texts.end(), [](const mark &first, const mark &second) {
            return first.area.y < second.area.y;
        });
        for (auto text = texts.begin(); text != texts.end(); ++text) {
            if (!contains({0, 0, size_.width, size_.height}, text->area))
                throw std::runtime_error(std::string("cut off: ") + text->text);
            for (auto next = text + 1;
                 next != texts.end() && next->area.y < text->area.y + text->area.height; ++next)
                if (overlap(text->area, next->area))
                    throw std::runtime_error(std::string(text->text) + " overprints " + next->text);
        }
    }

    void check_value(int array, int index, int value) const
    {
        const mark *shown = find(MARK_TEXT, cell(array, index));
        REQUIRE((shown != nullptr) == (value != MOTE_TRACE_BLANK));
        REQUIRE(!shown || shown->text == std::to_string(value));
        REQUIRE(!shown || shown->area.height >= size_.smallest_number);
    }

    void check_marked_lines(const mote_trace_line *lines, std::string_view tag) const
    {
        for (; lines->text && !tag.empty(); lines++)
            REQUIRE(lines->tag != tag ||
                    std::any_of(marks_.begin(), marks_.end(), [&](const mark &each) {
                        const mark *text =
                            each.kind == MARK_LINE ? find(MARK_TEXT, each.area) : nullptr;
                        return text && std::strcmp(text->text, lines->text) == 0;
                    }));
    }

  private:
    std::unique_ptr<sketch, void (*)(sketch *)> sketch_{sketch_open(), sketch_close};
    view size_ = large;
    std::vector<mark> marks_;
};

void check_step(Picture &picture, const Trace &trace, int index, bool shows_everything)
{
    const mote_trace_program &program = trace.program();
    const mote_trace_step &step = program.steps[index];
    const mote_trace_state state = trace.after(index + 1);
    picture.draw(step);
    picture.check_nothing_is_cut_off_or_overprinted();
    REQUIRE(picture.words().find(step.narration) != std::string::npos);
    picture.check_marked_lines(program.host_lines, step.host_tag);
    picture.check_marked_lines(program.kernel_lines, step.kernel_tag);
    for (int i = 0; i < step.flow_count; i++) {
        const mote_trace_cell &cell = step.flows[i].cell;
        const place area = picture.cell(cell.array, cell.index);
        picture.check_value(cell.array, cell.index, state.cells[cell.array][cell.index]);
        REQUIRE(picture.find(MARK_WRITE, area) ||
                (!step.flows[i].is_write && picture.find(MARK_READ, area)));
    }
    for (int b = 0; b < program.buffer_count && shows_everything; b++)
        for (int i = 0; i < program.buffers[b].size[0] * program.buffers[b].size[1]; i++) {
            for (const int array : {MOTE_TRACE_HOST + b, MOTE_TRACE_GLOBAL + b})
                picture.check_value(array, i, state.cells[array][i]);
            const place host = picture.cell(MOTE_TRACE_HOST + b, i);
            const place global = picture.cell(MOTE_TRACE_GLOBAL + b, i);
            REQUIRE(host.x == global.x && host.width == global.width);
            REQUIRE(program.dimensions == 2 || host.x == picture.cell(MOTE_TRACE_HOST, i).x);
        }
}

// The first step on each line of the listings.
void check_steps(Picture &picture, const Trace &trace, const view &size)
{
    picture.plan(trace, size);
    std::set<std::string> seen;
    for (int i = 0; i < trace.program().step_count; i++) {
        const mote_trace_step &step = trace.program().steps[i];
        if (seen.insert(std::string(step.host_tag) + step.kernel_tag).second) {
            ASSERT_NO_THROW(check_step(picture, trace, i, size.width == large.width))
                << "step " << i << " at width " << size.width;
        }
    }
}

using picture = testing::TestWithParam<int>;
INSTANTIATE_TEST_SUITE_P(trace, picture, testing::Range(0, 4), kernel_name);

TEST_P(picture, is_whole_and_legible_at_three_sizes)
{
    Picture shown;
    for (configuration shape : every_ndrange(GetParam())) {
        if (shape.items() != 64 && shape.items() != 8 && shape.global[0] != 7 &&
            shape.items() != 40)
            continue;
        for (const auto &[units, lanes] : {std::pair(1, 1), {3, 5}, {4, 8}}) {
            shape.units = units;
            shape.lanes = lanes;
            SCOPED_TRACE(shape.name());
            const Trace trace(shape.settings());
            for (const view &size : {large, small, narrow})
                check_steps(shown, trace, size);
        }
    }
}

TEST(trace, what_does_not_exist_yet_is_not_drawn)
{
    const Trace trace(mote_trace_default_settings());
    Picture shown;
    shown.plan(trace, large);
    for (int i = 0; i < trace.program().step_count; i++) {
        const mote_trace_step &step = trace.program().steps[i];
        shown.draw(step);
        const std::string words = shown.words();
        const auto has = [&](const char *text) { return words.find(text) != std::string::npos; };
        EXPECT_EQ(has(" Global memory "), step.phase >= MOTE_PHASE_DEVICE) << i;
        EXPECT_EQ(has(" group 3 "),
                  step.phase >= MOTE_PHASE_NDRANGE && step.phase < MOTE_PHASE_RELEASE)
            << i;
        // vec_add assigns sum on the line after.
        EXPECT_EQ(has(" - "), std::strcmp(step.kernel_tag, "id") == 0) << i;
    }
}

TEST(trace, values_travel_in_the_read_half_and_then_the_write_half)
{
    const Trace trace(configuration{MOTE_TRACE_INVERT, {4, 2}, {2, 2}, 1, 1}.settings());
    const mote_trace_step *step = trace.program().steps;
    while (std::strcmp(step->kernel_tag, "invert") != 0)
        step++;
    Picture shown;
    shown.plan(trace, large);
    const auto marker_at = [&](double progress) {
        shown.draw(*step, progress);
        const mark only = shown.all(MARK_MARKER).at(0);
        return std::pair(std::stoi(only.text), only.area.y);
    };
    // Global memory lies above the units.
    const int grey = trace.array(0)[0];
    EXPECT_EQ(marker_at(0.1).first, grey);
    EXPECT_LT(marker_at(0.1).second, marker_at(0.4).second);
    EXPECT_EQ(marker_at(0.6).first, 255 - grey);
    EXPECT_GT(marker_at(0.6).second, marker_at(0.9).second);
    shown.check_value(MOTE_TRACE_GLOBAL + 1, 0, MOTE_TRACE_BLANK);
    shown.draw(*step);
    shown.check_value(MOTE_TRACE_GLOBAL + 1, 0, 255 - grey);
    EXPECT_TRUE(shown.all(MARK_MARKER).empty());
}

TEST(trace, any_view_size_can_be_painted)
{
    mote_trace_settings settings =
        configuration{MOTE_TRACE_REDUCE_SUM, {64, 1}, {64, 1}}.settings();
    for (const double width : {1, 40, 333, 2000})
        for (const double height : {1, 60, 250}) {
            settings.view_size = {2, {width, height}};
            const Trace trace(settings);
            const mote_dataset *painted = nullptr;
            for (const double time : {-1.0, 12.0, 1e9}) {
                ASSERT_EQ(mote_trace_picture(trace.get(), time, &painted, nullptr), MOTE_OK);
                EXPECT_THAT(painted->points, testing::ElementsAre(width, height, 1));
            }
        }
}

} // namespace
