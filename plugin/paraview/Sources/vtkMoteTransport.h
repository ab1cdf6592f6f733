// Runs an OpenMC model. The outputs are one mesh, every result as a block, and the batches' table.
#ifndef vtkMoteTransport_h
#define vtkMoteTransport_h

#include "vtkMoteOldSource.h"

#include <memory>

struct mote_transport;

class VTKMOTESOURCES_EXPORT vtkMoteTransport : public vtkMoteOldSource
{
  public:
    static vtkMoteTransport *New();
    vtkTypeMacro(vtkMoteTransport, vtkMoteOldSource);

    vtkSetStdStringFromCharMacro(FileName);

    // Whether this XML file is one of OpenMC's, so that File > Open offers Mote for no other.
    int CanReadFile(const char *path);

  protected:
    vtkMoteTransport();

    std::string Open() override;
    int FillOutputPortInformation(int port, vtkInformation *info) override;
    int RequestDataObject(vtkInformation *, vtkInformationVector **,
                          vtkInformationVector *outputs) override;
    int RequestInformation(vtkInformation *, vtkInformationVector **,
                           vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *, vtkInformationVector **,
                    vtkInformationVector *outputs) override;

  private:
    const mote_dataset *ChosenMesh();
    std::string Finish();
    void Publish(vtkInformationVector *outputs);

    std::string FileName;
    // Shared with the published arrays, which point into its results. A published run is finished
    // and never reset, so they cannot change under VTK.
    std::shared_ptr<mote_transport> Run;
    const mote_dataset *const *Results = nullptr;
    int ResultCount = 0;
    bool IsFinished = false;
};

#endif
