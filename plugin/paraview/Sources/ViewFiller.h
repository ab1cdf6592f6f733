// Serves the hint <FillsView property="..."/>. Just before a view draws, a source that it shows as
// a logo learns the view's size, and the logo is laid over the view pixel for pixel.
#ifndef MOTE_PLUGIN_VIEW_FILLER_H
#define MOTE_PLUGIN_VIEW_FILLER_H

#include <vtkObject.h>
#include <vtkWeakPointer.h>

#include <utility>
#include <vector>

class vtkSMSourceProxy;

namespace mote
{

class ViewFiller
{
  public:
    // Does nothing for a source without the hint.
    explicit ViewFiller(vtkSMSourceProxy *source);
    ViewFiller(const ViewFiller &) = delete;
    ViewFiller &operator=(const ViewFiller &) = delete;
    ~ViewFiller();

  private:
    void watch(vtkObject *proxy);
    void on_register(vtkObject *, unsigned long, void *registration);
    void on_render(vtkObject *subject, unsigned long, void *);

    vtkSMSourceProxy *source_;
    const char *property_ = nullptr;
    std::vector<std::pair<vtkWeakPointer<vtkObject>, unsigned long>> observers_;
};

} // namespace mote

#endif
