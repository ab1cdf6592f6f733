// ParaView plays time steps as fast as it can draw them. While a source with the hint
// PlaysInRealTime exists, this holds Play back to one unit of time a second.
#ifndef MOTE_PARAVIEW_PACER_H
#define MOTE_PARAVIEW_PACER_H

#include <vtkObject.h>
#include <vtkWeakPointer.h>

#include <chrono>
#include <optional>
#include <vector>

class vtkSMSourceProxy;

namespace mote
{

class Pacer
{
  public:
    explicit Pacer(vtkSMSourceProxy *source);
    ~Pacer();
    Pacer(const Pacer &) = delete;
    Pacer &operator=(const Pacer &) = delete;

  private:
    struct Tick {
        double time;
        std::chrono::steady_clock::time_point clock;
    };

    void on_event(vtkObject *scene, unsigned long event, void *cue);

    vtkSMSourceProxy *source_;
    vtkWeakPointer<vtkObject> scene_;
    std::vector<unsigned long> observers_;
    bool is_playing_ = false;
    std::optional<Tick> last_;
};

} // namespace mote

#endif
