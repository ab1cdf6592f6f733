#include "ViewFiller.h"

#include <vtkCommand.h>
#include <vtkNew.h>
#include <vtkPVXMLElement.h>
#include <vtkRenderWindow.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyIterator.h>
#include <vtkSMProxyManager.h>
#include <vtkSMRepresentationProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMViewProxy.h>

#include <algorithm>

namespace mote
{
namespace
{

void set_pair(vtkSMProxy *proxy, const char *name, double first, double second)
{
    const double values[] = {first, second};
    vtkSMPropertyHelper(proxy, name).Set(values, 2);
    proxy->UpdateProperty(name);
}

void cover_view(vtkSMProxy *logo, double aspect)
{
    vtkSMPropertyHelper(logo, "Interactivity").Set(0);
    // Without ImageScale, ParaView takes the image's aspect for that of the logo's frame in view
    // coordinates. The image is centred in that frame, which must therefore overhang the view.
    if (logo->GetProperty("ImageScale")) {
        vtkSMPropertyHelper(logo, "ImageScale").Set(1.0);
        aspect = 1;
    }
    const double height = std::max(1.0, 1 / aspect);
    set_pair(logo, "Position", (1 - height * aspect) / 2, (1 - height) / 2);
    set_pair(logo, "Position2", height * aspect, height);
    logo->UpdateVTKObjects();
}

} // namespace

ViewFiller::ViewFiller(vtkSMSourceProxy *source) : source_(source)
{
    vtkPVXMLElement *hints = source->GetHints();
    vtkPVXMLElement *hint = hints ? hints->FindNestedElementByName("FillsView") : nullptr;
    if (!hint)
        return;
    property_ = hint->GetAttribute("property");
    vtkSMSessionProxyManager *manager = source->GetSessionProxyManager();
    observers_.emplace_back(
        manager, manager->AddObserver(vtkCommand::RegisterEvent, this, &ViewFiller::on_register));
    vtkNew<vtkSMProxyIterator> views;
    views->SetSessionProxyManager(manager);
    for (views->Begin("views"); !views->IsAtEnd(); views->Next())
        watch(views->GetProxy());
}

ViewFiller::~ViewFiller()
{
    for (const auto &[subject, observer] : observers_)
        if (subject)
            subject->RemoveObserver(observer);
}

void ViewFiller::watch(vtkObject *proxy)
{
    if (proxy && proxy->IsA("vtkSMRenderViewProxy"))
        observers_.emplace_back(
            proxy, proxy->AddObserver(vtkCommand::StartEvent, this, &ViewFiller::on_render));
}

void ViewFiller::on_register(vtkObject *, unsigned long, void *registration)
{
    if (const auto *added =
            static_cast<vtkSMProxyManager::RegisteredProxyInformation *>(registration))
        watch(added->Proxy);
}

void ViewFiller::on_render(vtkObject *subject, unsigned long, void *)
{
    auto *view = static_cast<vtkSMViewProxy *>(subject);
    vtkSMProxy *logo = view->FindRepresentation(source_, 0);
    if (!logo || !logo->GetProperty("Position2") ||
        !vtkSMPropertyHelper(logo, "Visibility").GetAsInt())
        return;
    // A screenshot that is larger than the view is drawn in tiles.
    const int *tiles = view->GetRenderWindow()->GetTileScale();
    const vtkSMPropertyHelper size(view, "ViewSize");
    const double width = std::max(1, size.GetAsInt(0) * tiles[0]);
    const double height = std::max(1, size.GetAsInt(1) * tiles[1]);
    set_pair(source_, property_, width, height);
    cover_view(logo, width / height);
}

} // namespace mote
