// Measures a PIV recording. Each pair is a time step.
#ifndef vtkMotePIV_h
#define vtkMotePIV_h

#include "vtkMoteOldSource.h"

#include <vtkSmartPointer.h>

#include <memory>
#include <vector>

struct mote_recording;
struct mote_recording_observer;

class VTKMOTESOURCES_EXPORT vtkMotePIV : public vtkMoteOldSource
{
  public:
    static vtkMotePIV *New();
    vtkTypeMacro(vtkMotePIV, vtkMoteOldSource);

    void AddFileName(const char *path);
    void ClearFileNames();
    vtkSetStdStringFromCharMacro(SettingsFile);

  protected:
    vtkMotePIV() = default;

    std::string Open() override;
    int FillOutputPortInformation(int port, vtkInformation *info) override;
    int RequestInformation(vtkInformation *, vtkInformationVector **,
                           vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *, vtkInformationVector **,
                    vtkInformationVector *outputs) override;

  private:
    mote_recording_observer Observer();
    std::string FindGrid();
    std::string Measure(size_t pair);
    size_t RequestedPair(vtkInformation *output) const;

    std::vector<std::string> FileNames;
    std::string SettingsFile;
    std::shared_ptr<mote_recording> Recording;
    std::vector<double> Times;
    vtkSmartPointer<vtkDataObject> Latest; // the vectors of LatestPair
    size_t LatestPair = 0;
    std::shared_ptr<mote_dataset> Grid; // the shape that all pairs share, without arrays
    bool HasAdvised = false;
};

#endif
