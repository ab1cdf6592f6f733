// The client's side of a source. It keeps the panel's facts fresh, and gives colour maps and
// representations the look that the source asks for (core/source/look.h).
#ifndef vtkSMMoteSourceProxy_h
#define vtkSMMoteSourceProxy_h

#include "vtkMoteSourcesModule.h"

#include <vtkSMSourceProxy.h>

#include <memory>

class VTKMOTESOURCES_EXPORT vtkSMMoteSourceProxy : public vtkSMSourceProxy
{
  public:
    static vtkSMMoteSourceProxy *New();
    vtkTypeMacro(vtkSMMoteSourceProxy, vtkSMSourceProxy);

    void MarkModified(vtkSMProxy *modified) override;

  protected:
    vtkSMMoteSourceProxy();
    ~vtkSMMoteSourceProxy() override;

    void CreateVTKObjects() override;
    void PostUpdateData(bool using_cache) override;

  private:
    void ReadLook();
    void OnRegister(vtkObject *, unsigned long, void *registration);
    void OnUnRegister(vtkObject *, unsigned long, void *registration);

    struct Parts;
    std::unique_ptr<Parts> Held;
};

#endif
