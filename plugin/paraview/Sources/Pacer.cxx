#include "Pacer.h"

#include <vtkAnimationCue.h>
#include <vtkCommand.h>
#include <vtkPVXMLElement.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>

#include <algorithm>
#include <cmath>
#include <thread>

namespace mote
{
namespace
{

// The GUI does not answer during a wait.
constexpr double longest_wait = 2;

bool is_shown(vtkSMSourceProxy *source)
{
    for (unsigned int i = 0; i < source->GetNumberOfConsumers(); i++)
        if (vtkSMProxy *consumer = source->GetConsumerProxy(i);
            consumer && consumer->GetProperty("Visibility") &&
            vtkSMPropertyHelper(consumer, "Visibility").GetAsInt())
            return true;
    return false;
}

} // namespace

Pacer::Pacer(vtkSMSourceProxy *source) : source_(source)
{
    vtkPVXMLElement *hints = source->GetHints();
    vtkSMProxy *scene =
        source->GetSessionProxyManager()->FindProxy("animation", "animation", "AnimationScene");
    if (!hints || !hints->FindNestedElementByName("PlaysInRealTime") || !scene)
        return;
    scene_ = vtkObject::SafeDownCast(scene->GetClientSideObject());
    // After the GUI's own observer, which puts the previous frame on the screen.
    const float priority = -1;
    for (const unsigned long event :
         {vtkCommand::StartEvent, vtkCommand::EndEvent, vtkCommand::AnimationCueTickEvent})
        observers_.push_back(scene_->AddObserver(event, this, &Pacer::on_event, priority));
}

Pacer::~Pacer()
{
    for (const unsigned long observer : observers_)
        if (scene_)
            scene_->RemoveObserver(observer);
}

void Pacer::on_event(vtkObject *, unsigned long event, void *cue)
{
    if (event != vtkCommand::AnimationCueTickEvent) {
        is_playing_ = event == vtkCommand::StartEvent;
        last_.reset();
    } else if (is_playing_ && cue && is_shown(source_)) {
        const double time = static_cast<vtkAnimationCue::AnimationCueInfo *>(cue)->AnimationTime;
        if (last_)
            std::this_thread::sleep_until(
                last_->clock + std::chrono::duration<double>(
                                   std::min(longest_wait, std::abs(time - last_->time))));
        last_ = {time, std::chrono::steady_clock::now()};
    }
}

} // namespace mote
