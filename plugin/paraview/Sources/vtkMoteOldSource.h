// What Mote's sources share: settings by name, and one message for each failure.
#ifndef vtkMoteOldSource_h
#define vtkMoteOldSource_h

#include "vtkMoteSourcesModule.h"

#include <vtkDataObjectAlgorithm.h>

#include <map>
#include <string>

struct mote_dataset;

class VTKMOTESOURCES_EXPORT vtkMoteOldSource : public vtkDataObjectAlgorithm
{
  public:
    vtkTypeMacro(vtkMoteOldSource, vtkDataObjectAlgorithm);

    // Names are those of the setting tables. Values are checked when the source next updates.
    void SetText(const char *name, const char *value);
    void SetInteger(const char *name, int value);
    void SetReal(const char *name, double value);
    void ClearList(const char *name);
    void AddToList(const char *name, double value);

  protected:
    vtkMoteOldSource();

    // Reads the input. Returns the cause of a failure, or nothing.
    virtual std::string Open() = 0;

    // Calls Open if a property has changed, and says whether it succeeded. Stays silent, because
    // ParaView asks for information before the user has had a chance to set anything.
    bool EnsureOpen();

    // Shows the failure once. The request must then succeed with an empty output, or VTK would add
    // messages of its own.
    void ReportFailure();

    // Announces the grid, or an empty one if it is null.
    static void DescribeGrid(vtkInformation *output, const mote_dataset *grid);

    std::map<std::string, std::string> Settings;
    std::string Failure;

  private:
    vtkMTimeType OpenedAt = 0;
    vtkMTimeType ReportedAt = 0;
};

#endif
