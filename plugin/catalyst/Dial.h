// A number that scripts and Catalyst Live can change. It is a Text source, because a proxy of
// Mote's own would need the plugin in the user's ParaView.
#ifndef MOTE_CATALYST_DIAL_H
#define MOTE_CATALYST_DIAL_H

#include "mote/settings.h"
#include "plugin/catalyst/Failure.h"

#include <vtkNew.h>
#include <vtkSMParaViewPipelineController.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSessionProxyManager.h>

#include <charconv>

namespace mote
{

class Dial
{
  public:
    explicit Dial(const char *name)
    {
        auto *proxies = vtkSMProxyManager::GetProxyManager()->GetActiveSessionProxyManager();
        text_.TakeReference(proxies->NewProxy("sources", "TextSource"));
        vtkNew<vtkSMParaViewPipelineController> controller;
        controller->InitializeProxy(text_);
        controller->RegisterPipelineProxy(text_, name);
        shown_ = text();
    }

    void exchange(const mote_setting &range, double *value)
    {
        mote_error error;
        double read = *value;
        const mote_status status =
            text() == shown_ ? MOTE_OK : mote_setting_parse(&range, text().c_str(), &read, &error);
        if (status == MOTE_OK)
            *value = read;
        show(*value);
        if (status != MOTE_OK)
            throw Failure(status, error.message);
    }

  private:
    std::string text() const
    {
        const char *held = vtkSMPropertyHelper(text_, "Text").GetAsString();
        return held ? held : "";
    }

    void show(double value)
    {
        char digits[32];
        shown_.assign(digits, std::to_chars(digits, digits + sizeof digits, value).ptr);
        vtkSMPropertyHelper(text_, "Text").Set(shown_.c_str());
        text_->UpdateVTKObjects();
    }

    vtkSmartPointer<vtkSMProxy> text_;
    std::string shown_;
};

} // namespace mote

#endif
