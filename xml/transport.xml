<!-- The build turns each MoteSettings line into properties, from one of the core's setting tables.
     Those that are not listed as basic show only in the advanced panel. -->
<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <!-- A script's OpenDataFile takes the first willing reader by name. Transport accepts only
         OpenMC's files, so its name sorts first; PIV accepts any image, so its name sorts last.
         The labels give them their names in Python. -->
    <SourceProxy name="AMoteTransport" class="vtkMoteTransport" label="Mote Transport">
      <Documentation short_help="Run an OpenMC model.">
        Follows neutrons through an OpenMC model and gives its tallies.
      </Documentation>
      <StringVectorProperty name="FileName" command="SetFileName" number_of_elements="1"
                            animateable="0" panel_visibility="never">
        <FileListDomain name="files"/>
        <Documentation>A model.xml, one of OpenMC's separate files, or their folder.</Documentation>
      </StringVectorProperty>
      <MoteSettings table="transport" label="Run" basic="particles batches inactive cross-sections power mesh"/>
      <MoteSettings table="device" label="Device"/>
      <OutputPort index="0" name="Mesh"/>
      <OutputPort index="1" name="All results"/>
      <OutputPort index="2" name="Batches"/>
      <Hints>
        <DefaultFileNameProperty name="FileName"/>
        <ReaderFactory extensions="xml XML" file_description="OpenMC model (Mote)"/>
        <RepresentationType view="RenderView" type="Slice" port="0"/>
        <View type="None" port="1"/>
        <View type="None" port="2"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
