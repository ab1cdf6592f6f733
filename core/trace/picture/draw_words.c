/* The phases, the narration and the listings. */
#include "core/trace/picture/draw.h"

#include <stdio.h>
#include <string.h>

static int width_of(const moment *now, font type, const char *text)
{
    return text_width(now->scene->painter, type, text, (int)strlen(text));
}

/* Where there is no room for every name, only the current phase has one. */
static void draw_phases(const moment *now)
{
    box area = now->page->phases;
    font type = now->page->small_font;
    int widths[MOTE_PHASE_COUNT], all = 0, current = (int)now->step->phase;
    for (int phase = 0; phase < MOTE_PHASE_COUNT; phase++)
        all += widths[phase] = width_of(now, type, mote_trace_phase_name(phase)) + type.size / 2;
    bool names_all = all + 2 * MOTE_PHASE_COUNT <= area.width;
    int spare = area.width - (names_all ? all : widths[current]), named = 0;
    for (int phase = 0; phase < MOTE_PHASE_COUNT; phase++) {
        bool is_named = names_all || phase == current;
        int left = named + spare * phase / MOTE_PHASE_COUNT;
        named += is_named ? widths[phase] : 0;
        int right = named + spare * (phase + 1) / MOTE_PHASE_COUNT;
        box chip = {area.x + left, area.y, right - left - 2, area.height};
        add_fill(now->scene, chip, type.size / 4,
                 phase == current  ? COLOUR_DARK
                 : phase < current ? COLOUR_DEVICE
                                   : COLOUR_PANEL);
        if (is_named)
            add_text(now->scene, chip, ALIGN_CENTRE, type,
                     phase == current ? COLOUR_PANEL : COLOUR_FAINT, "%s",
                     mote_trace_phase_name(phase));
    }
}

static void draw_status(const moment *now)
{
    const mote_trace_program *program = now->program;
    const mote_trace_step *step = now->step;
    font type = now->page->small_font;
    box area = now->page->status;
    area.x += type.size / 2;
    area.width -= type.size;
    int room = area.width - 2 * type.size -
               add_text(now->scene, area, ALIGN_RIGHT, type, COLOUR_FAINT, "%s: %.2f s, conceptual",
                        mote_trace_cost_name(step->cost), step->duration);
    char text[SHAPE_TEXT_SIZE];
    int number = (int)(step - program->steps);
    int length =
        snprintf(text, sizeof text, "%s    step %d of %d    chapter %d of %d", program->kernel,
                 number, program->step_count - 1, step->chapter, program->chapter_count - 1);
    if (step->round >= 0)
        (void)snprintf(text + length, sizeof text - length, "    round %d", step->round);
    if (width_of(now, type, text) > room)
        (void)snprintf(text, sizeof text, "step %d", number);
    add_text(now->scene, area, ALIGN_LEFT, type, COLOUR_FAINT, "%s", text);
}

void draw_narration(const moment *now)
{
    draw_phases(now);
    draw_status(now);
    font type = now->page->narration_font;
    box area = now->page->narration;
    add_fill(now->scene, area, type.size / 4, COLOUR_DARK);
    box line = {area.x + type.size / 2, area.y, area.width - type.size, line_height(type)};
    int lines = count_wrapped_lines(now->scene->painter, type, now->step->narration, line.width);
    line.y += (area.height - lines * line.height) / 2;
    for (const char *rest = now->step->narration; *rest; line.y += line.height) {
        int length = fit_words(now->scene->painter, type, rest, line.width);
        add_text(now->scene, line, ALIGN_LEFT, type, COLOUR_PANEL, "%.*s", length, rest);
        rest += length + (rest[length] == ' ');
    }
}

/* Scrolls, if it must, to put the marked lines in the middle. */
static int first_line_shown(const mote_trace_line *lines, const char *tag, int shown)
{
    int count = count_lines(lines), first = -1, last = 0;
    for (int i = 0; i < count && *tag; i++)
        if (strcmp(lines[i].tag, tag) == 0) {
            first = first < 0 ? i : first;
            last = i;
        }
    return at_least(0, at_most(count - shown, (first + last + 1 - shown) / 2));
}

static void draw_listing(const moment *now, box area, const char *title,
                         const mote_trace_line *lines, const char *tag)
{
    font type = now->page->code_font;
    int pitch = line_height(type), indent = width_of(now, type, "0");
    int shown = (area.height - type.size) / pitch - 1;
    add_fill(now->scene, area, type.size / 3, COLOUR_PANEL);
    box line = {area.x + indent, area.y + type.size / 3, area.width - 2 * indent, pitch};
    add_text(now->scene, line, ALIGN_LEFT, now->page->small_font, COLOUR_FAINT, "%s", title);
    line.y += type.size / 3;
    lines += first_line_shown(lines, tag, shown);
    for (int i = 0; i < shown && lines[i].text; i++) {
        line.y += pitch;
        if (*tag && strcmp(lines[i].tag, tag) == 0) {
            add_fill(now->scene, (box){area.x, line.y, area.width, pitch}, 0, COLOUR_CURRENT);
            add_fill(now->scene, (box){area.x, line.y, indent / 2, pitch}, 0, COLOUR_DARK);
        }
        add_text(now->scene, line, ALIGN_LEFT, type, COLOUR_INK, "%s", lines[i].text);
    }
}

void draw_listings(const moment *now)
{
    draw_listing(now, now->page->host_listing, "Host program (C, arguments abridged)",
                 now->program->host_lines, now->step->host_tag);
    draw_listing(now, now->page->kernel_listing, "Kernel (OpenCL C)", now->program->kernel_lines,
                 now->step->kernel_tag);
}

void draw_legend(const moment *now)
{
    static const struct {
        const char *name;
        colour fill, outline;
    } keys[] = {{"read", COLOUR_READ_CELL, COLOUR_READ},
                {"written", COLOUR_WRITTEN_CELL, COLOUR_WRITE},
                {"active", COLOUR_ACTIVE, COLOUR_RULE},
                {"masked", COLOUR_MASKED, COLOUR_RULE},
                {"at a barrier", COLOUR_WAITING, COLOUR_RULE}};
    box area = now->machine->legend;
    int side = now->small.size;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        box key = {area.x + side / 2, area.y + (area.height - side) / 2 + 1, side, side};
        add_fill(now->scene, key, 0, keys[i].fill);
        add_outline(now->scene, key, keys[i].outline == COLOUR_RULE ? 1 : 2, keys[i].outline);
        area.x += 2 * side;
        area.x += side / 2 + add_text(now->scene, area, ALIGN_LEFT, now->small, COLOUR_FAINT, "%s",
                                      keys[i].name);
    }
}
