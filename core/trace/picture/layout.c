/* The page: narration on top, and the listings beside the machine or, in a narrow view, below. */
#include "core/trace/picture/layout.h"

#include <math.h>

enum { LISTING_COLUMNS = 41, FEWEST_LISTED = 3, SMALLEST_PROSE = 13, SMALLEST_CODE = 11 };

int count_lines(const mote_trace_line *listing)
{
    int count = 0;
    while (listing[count].text)
        count++;
    return count;
}

static int most_narration_lines(painter *paint, const mote_trace_program *program, font type,
                                int width)
{
    int most = 1;
    for (int i = 0; i < program->step_count; i++)
        most = at_least(most, count_wrapped_lines(paint, type, program->steps[i].narration, width));
    return most;
}

static box cut_top(box *area, int height, int gap)
{
    box top = {area->x, area->y, area->width, height};
    area->y += height + gap;
    area->height -= height + gap;
    return top;
}

/* With its title. */
static int listing_height(const layout *page, int lines)
{
    return (lines + 1) * line_height(page->code_font) + page->code_font.size;
}

static void list_beside(layout *page, const mote_trace_program *program, box *rest, int width,
                        int gap)
{
    box column = {rest->x, rest->y, width, rest->height};
    int kernel =
        at_most(column.height * 3 / 5, listing_height(page, count_lines(program->kernel_lines)));
    page->host_listing = cut_top(&column, column.height - kernel - gap, gap);
    page->kernel_listing = column;
    rest->x += width + gap;
    rest->width -= width + gap;
}

static void list_below(layout *page, box *rest, int width, int gap)
{
    bool is_side_by_side = rest->width >= 2 * width + gap;
    int lines = rest->height / (is_side_by_side ? 6 : 14) / line_height(page->code_font);
    int height = listing_height(page, at_least(FEWEST_LISTED, lines));
    rest->height -= (is_side_by_side ? 1 : 2) * (height + gap);
    box first = {rest->x, rest->y + rest->height + gap,
                 is_side_by_side ? (rest->width - gap) / 2 : rest->width, height};
    page->host_listing = page->kernel_listing = first;
    if (is_side_by_side)
        page->kernel_listing.x += first.width + gap;
    else
        page->kernel_listing.y += height + gap;
}

void plan_layout(painter *paint, const mote_trace_program *program, int width, int height,
                 layout *planned)
{
    int size = at_least(SMALLEST_PROSE, (int)lround(sqrt((double)width * height) / 60));
    size = at_least(1, at_most(at_most(width / 28, height / 30), size));
    int code_size = at_least(at_most(size, SMALLEST_CODE), (size * 2 + 1) / 3);
    int gap = (size + 2) / 3;
    layout page = {.view = {0, 0, width, height},
                   .narration_font = {FACE_PROSE, size},
                   .small_font = {FACE_PROSE, code_size},
                   .code_font = {FACE_CODE, code_size}};
    box rest = inset(page.view, gap);
    page.phases = cut_top(&rest, line_height(page.small_font) + gap, 0);
    page.status = cut_top(&rest, line_height(page.small_font) + gap, 0);
    int lines = most_narration_lines(paint, program, page.narration_font, rest.width - size);
    page.narration = cut_top(&rest, lines * line_height(page.narration_font) + gap, gap);

    int listing_width = (LISTING_COLUMNS + 2) * text_width(paint, page.code_font, "0", 1);
    if (width >= 3 * listing_width && 10 * width >= 11 * height)
        list_beside(&page, program, &rest, listing_width, gap);
    else
        list_below(&page, &rest, listing_width, gap);
    plan_machine(program, rest, at_least(size, 16), page.machines);
    *planned = page;
}
