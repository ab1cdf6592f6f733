/* What a kernel's statements can do. */
#include "core/trace/recorder.h"

#include <stdarg.h>
#include <stdio.h>

int load_global(const work_item *self, int buffer, int index)
{
    return record_read(self->recorder, MOTE_TRACE_GLOBAL + buffer, index, self->lane);
}

int load_local(const work_item *self, int index)
{
    return record_read(self->recorder, MOTE_TRACE_LOCAL, index, self->lane);
}

int load_private(const work_item *self, int variable)
{
    return self->recorder->state.cells[MOTE_TRACE_PRIVATE + variable][self->item];
}

void store_global(const work_item *self, int buffer, int index, int value)
{
    record_write(self->recorder, MOTE_TRACE_GLOBAL + buffer, index, value, self->lane);
}

void store_local(const work_item *self, int index, int value)
{
    record_write(self->recorder, MOTE_TRACE_LOCAL, index, value, self->lane);
}

void store_private(const work_item *self, int variable, int value)
{
    record_change(self->recorder, MOTE_TRACE_PRIVATE + variable, self->item, value);
}

void note_lane(const work_item *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(self->note, sizeof self->recorder->lanes->note, format, arguments);
    va_end(arguments);
}
