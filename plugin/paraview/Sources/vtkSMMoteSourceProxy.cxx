#include "vtkSMMoteSourceProxy.h"

#include "Look.h"
#include "Pacer.h"
#include "ViewFiller.h"

#include <vtkClientServerStream.h>
#include <vtkCommand.h>
#include <vtkObjectFactory.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkWeakPointer.h>

#include <dlfcn.h>

#include <utility>

vtkStandardNewMacro(vtkSMMoteSourceProxy);

struct vtkSMMoteSourceProxy::Parts {
    mote::Look look;
    vtkWeakPointer<vtkSMSessionProxyManager> manager;
    unsigned long observer = 0, deletion_observer = 0;
    bool is_busy = false;
    std::unique_ptr<mote::ViewFiller> filler = nullptr;
    std::unique_ptr<mote::Pacer> pacer = nullptr;
};

namespace
{

// Asks for QCoreApplication::self by name, so that the plugin need not link Qt.
bool is_in_gui()
{
    const auto *application =
        static_cast<void **>(dlsym(RTLD_DEFAULT, "_ZN16QCoreApplication4selfE"));
    return application && *application;
}

} // namespace

vtkSMMoteSourceProxy::vtkSMMoteSourceProxy() : Held(new Parts{mote::Look(this), nullptr})
{
}

vtkSMMoteSourceProxy::~vtkSMMoteSourceProxy()
{
    if (!Held->manager)
        return;
    Held->manager->RemoveObserver(Held->observer);
    Held->manager->RemoveObserver(Held->deletion_observer);
}

void vtkSMMoteSourceProxy::CreateVTKObjects()
{
    const bool is_new = !ObjectsCreated;
    Superclass::CreateVTKObjects();
    if (!is_new || !ObjectsCreated || !GetLocation())
        return;
    Held->manager = GetSessionProxyManager();
    Held->observer = Held->manager->AddObserver(vtkCommand::RegisterEvent, this,
                                                &vtkSMMoteSourceProxy::OnRegister);
    Held->filler = std::make_unique<mote::ViewFiller>(this);
    if (!is_in_gui())
        return;
    Held->pacer = std::make_unique<mote::Pacer>(this);
    Held->deletion_observer = Held->manager->AddObserver(vtkCommand::UnRegisterEvent, this,
                                                         &vtkSMMoteSourceProxy::OnUnRegister);
    vtkClientServerStream stream;
    stream << vtkClientServerStream::Invoke << VTKOBJECT(this) << "Watch"
           << vtkClientServerStream::End;
    ExecuteStream(stream);
}

void vtkSMMoteSourceProxy::ReadLook()
{
    UpdatePropertyInformation();
    Held->look.read(vtkSMPropertyHelper(this, "Look").GetAsString());
}

void vtkSMMoteSourceProxy::PostUpdateData(bool using_cache)
{
    Superclass::PostUpdateData(using_cache);
    ReadLook();
    if (is_in_gui())
        Held->look.fill_tables();
}

// The GUI calls this when the source has news, before it renders: views can still be changed.
void vtkSMMoteSourceProxy::MarkModified(vtkSMProxy *modified)
{
    Superclass::MarkModified(modified);
    if (modified != this || !Held->manager || !is_in_gui() || GetNumberOfConsumers() == 0 ||
        Held->manager->GetInLoadXMLState() || std::exchange(Held->is_busy, true))
        return;
    ReadLook();
    Held->look.arrange_views();
    Held->is_busy = false;
}

void vtkSMMoteSourceProxy::OnRegister(vtkObject *, unsigned long, void *registration)
{
    const auto *added = static_cast<vtkSMProxyManager::RegisteredProxyInformation *>(registration);
    if (added && added->Type == vtkSMProxyManager::RegisteredProxyInformation::PROXY &&
        !Held->manager->GetInLoadXMLState())
        Held->look.dress(added->GroupName, added->ProxyName, added->Proxy);
}

// A Python variable or a trace may keep a deleted source alive. It must not run on unseen.
void vtkSMMoteSourceProxy::OnUnRegister(vtkObject *, unsigned long, void *registration)
{
    const auto *gone = static_cast<vtkSMProxyManager::RegisteredProxyInformation *>(registration);
    if (gone && gone->Proxy == this && GetProperty("Pause") &&
        !Held->manager->GetProxyName("sources", this)) {
        const bool was_busy = std::exchange(Held->is_busy, true);
        InvokeCommand("Pause");
        Held->is_busy = was_busy;
    }
}
