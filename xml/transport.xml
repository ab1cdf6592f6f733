<!-- The build turns each MoteSettings line into properties, from one of the core's setting tables.
     Those that are not listed as basic show only in the advanced panel. -->
<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <!-- A script's OpenDataFile takes the first willing reader by name. Transport accepts only
         OpenMC's files, so its name sorts first. The label gives it its name in Python. -->
    <SourceProxy name="AMoteTransport" class="vtkMoteSource" kind="transport" label="Mote Transport">
      <Documentation short_help="Run an OpenMC model.">
        Shows the geometry of an OpenMC model, follows neutrons through it and gives its tallies.
      </Documentation>
      <StringVectorProperty name="FileName" initial_string="file" command="SetText"
                            number_of_elements="1" animateable="0" panel_visibility="never">
        <FileListDomain name="files"/>
        <Documentation>A model.xml, one of OpenMC's separate files, or their folder.</Documentation>
      </StringVectorProperty>

      <Property name="Run" action="run" panel_widget="command_button">
        <Documentation>Start the run, or go on after a pause.</Documentation>
      </Property>
      <Property name="Pause" action="pause" panel_widget="command_button">
        <Documentation>Stop for now, and keep the results so far.</Documentation>
      </Property>
      <Property name="Reset" label="Reset Run" action="reset" panel_widget="command_button">
        <Documentation>Drop the results, and show the geometry again.</Documentation>
      </Property>
      <Property name="MoreBatches" action="more" panel_widget="command_button">
        <Documentation>Keep the results, and run as many active batches again.</Documentation>
      </Property>
      <Property name="Watch" command="Watch" panel_visibility="never">
        <Documentation>In a script: run in the background from now on, as in the GUI.</Documentation>
      </Property>
      <StringVectorProperty name="Status" fact="status" information_only="1"
                            number_of_elements="1" panel_visibility="default">
        <Documentation>What the run is doing, and how many batches it has done.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Result" fact="result" information_only="1"
                            number_of_elements="1" panel_visibility="default">
        <Documentation>The estimate so far, with its standard deviation.</Documentation>
      </StringVectorProperty>
      <MoteSettings table="transport" label="Run Size (0: as in the file)" only="particles batches inactive seed" basic="particles batches"/>

      <StringVectorProperty name="Edit" number_of_elements="1" default_values="nothing" animateable="0">
        <StringListDomain name="choices">
          <String value="nothing"/>
          <String value="densities"/>
          <String value="temperatures"/>
          <String value="cell materials"/>
          <String value="surfaces"/>
          <String value="sources"/>
          <String value="meshes"/>
        </StringListDomain>
        <Documentation>
          Which table of edits to show. All of them apply, and none changes the file.
        </Documentation>
      </StringVectorProperty>
      <MoteEdits name="Densities" table="densities" shown="densities" item="Material" value="New density" help="A material's id or name, and its density in the unit shown."/>
      <MoteEdits name="Temperatures" table="temperatures" shown="temperatures" item="Material" value="New temperature" help="A material's id or name, and its temperature in K."/>
      <MoteEdits name="CellMaterials" table="cell-materials" shown="cell materials" item="Cell" value="New material" help="A cell's id or name, and a material's id or name, or void."/>
      <MoteEdits name="Surfaces" table="surfaces" shown="surfaces" item="Surface" value="New coefficients" help="A surface's id or name, and all of its coefficients."/>
      <MoteEdits name="Sources" table="sources" shown="sources" item="Source" value="New value" help="A source's number and its strength, position (a point, or two corners), direction (or isotropic) or energy (in eV, watt A B or maxwell THETA)."/>
      <MoteEdits name="Meshes" table="meshes" shown="meshes" item="Mesh" value="New value" help="A regular mesh's id and its dimension, lower_left or upper_right."/>
      <Property name="Reload" label="Reload File" action="reload" panel_widget="command_button">
        <Documentation>Read the model again, after saving a change to it.</Documentation>
      </Property>
      <PropertyGroup label="Edits (new values in the second column)">
        <Property name="Edit"/>
        <Property name="Densities"/>
        <Property name="Temperatures"/>
        <Property name="CellMaterials"/>
        <Property name="Surfaces"/>
        <Property name="Sources"/>
        <Property name="Meshes"/>
        <Property name="Reload"/>
      </PropertyGroup>

      <StringVectorProperty name="SliceOrigin" initial_string="slice-origin" command="SetText"
                            number_of_elements="1" default_values="" animateable="0">
        <Hints><PlaceholderText text="x y z, or the model's middle"/></Hints>
        <Documentation>A point of the slice, such as 10 20 0 [cm].</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="SliceNormal" initial_string="slice-normal" command="SetReal3"
                            number_of_elements="3" default_values="0 0 1" animateable="0">
        <Documentation>The direction across the slice.</Documentation>
      </DoubleVectorProperty>
      <MoteSettings table="view" only="slice-width volume-cells tracks fission-sites" basic="slice-width"/>
      <MoteSettings table="view" only="probe" basic="probe"/>
      <PropertyGroup label="Geometry">
        <Property name="SliceOrigin"/>
        <Property name="SliceNormal"/>
        <Property name="SliceWidth"/>
        <Property name="VolumeCells"/>
        <Property name="Tracks"/>
        <Property name="FissionSites"/>
        <Property name="Probe"/>
      </PropertyGroup>
      <StringVectorProperty name="Material" fact="material" information_only="1"
                            number_of_elements="1" panel_visibility="default">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Probe" value="1"/>
        </Hints>
        <Documentation>At the point.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Cell" fact="cell" information_only="1"
                            number_of_elements="1" panel_visibility="default">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Probe" value="1"/>
        </Hints>
        <Documentation>The innermost at the point, and its instance.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Path" fact="path" information_only="1"
                            number_of_elements="1" panel_visibility="default">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Probe" value="1"/>
        </Hints>
        <Documentation>The cells and lattice tiles around it, from the root universe down.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Field" fact="field" information_only="1"
                            number_of_elements="1" panel_visibility="default">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Probe" value="1"/>
        </Hints>
        <Documentation>The Mesh output's first array at the point, with its relative error.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Point" initial_string="point" command="SetReal3"
                            number_of_elements="3" default_values="0 0 0" animateable="0">
        <Documentation>Where to probe [cm]. Point at the picture and press P.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Point to Probe" panel_widget="InteractiveHandle">
        <Property name="Point" function="WorldPosition"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Probe" value="1"/>
        </Hints>
      </PropertyGroup>

      <MoteSettings table="transport" only="mesh power" basic="mesh power"/>
      <MoteSettings table="view" only="export-file" basic="export-file"/>
      <Property name="Export" action="export" panel_widget="command_button">
        <Documentation>Write the results so far to the Export File.</Documentation>
      </Property>
      <PropertyGroup label="Results">
        <Property name="Mesh"/>
        <Property name="Power"/>
        <Property name="ExportFile"/>
        <Property name="Export"/>
      </PropertyGroup>
      <MoteSettings table="transport" label="Data and Method" omit="particles batches inactive seed mesh power" basic="cross-sections"/>
      <MoteSettings table="device" label="Device"/>
      <StringVectorProperty name="DeviceInUse" fact="device" information_only="1"
                            number_of_elements="1" panel_visibility="default">
        <Documentation>Where the neutrons are followed.</Documentation>
      </StringVectorProperty>

      <OutputPort index="0" name="Mesh"/>
      <OutputPort index="1" name="All results"/>
      <OutputPort index="2" name="Batches"/>
      <OutputPort index="3" name="Slice"/>
      <OutputPort index="4" name="Outlines"/>
      <OutputPort index="5" name="Volume"/>
      <OutputPort index="6" name="Tracks"/>
      <OutputPort index="7" name="Fission sites"/>
      <Hints>
        <DefaultFileNameProperty name="FileName"/>
        <ReaderFactory extensions="xml XML" file_description="OpenMC model (Mote)"/>
        <ReloadFiles property="Reload"/>
        <LiveSource/>
        <!-- Mesh and Outlines are set up on Apply and then hidden, so that Run shows them sooner. -->
        <View type="None" port="1"/>
        <View type="None" port="2"/>
        <View type="None" port="5"/>
        <View type="None" port="6"/>
        <View type="None" port="7"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
