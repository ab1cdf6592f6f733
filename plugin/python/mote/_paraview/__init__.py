"""The Python twin of plugin/paraview and plugin/vtk. It runs only inside ParaView."""
