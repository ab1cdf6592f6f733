<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="motePIV" class="vtkMotePIV" label="Mote PIV">
      <Documentation short_help="Measure a flow from particle images.">
        Pairs the frames of a recording and gives the vectors of each pair as a time step.
      </Documentation>
      <StringVectorProperty name="FileNames" command="AddFileName" clean_command="ClearFileNames"
                            repeat_command="1" number_of_elements="0" animateable="0"
                            panel_visibility="never">
        <FileListDomain name="files"/>
        <Documentation>The frames: files, folders or patterns.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="SettingsFile" command="SetSettingsFile" number_of_elements="1"
                            default_values="" animateable="0" panel_visibility="advanced">
        <FileListDomain name="files"/>
        <Documentation>
          Mote's or DPIVSoft's YAML. It decides every property that is left at its default.
        </Documentation>
      </StringVectorProperty>
      <MoteSettings table="recording" label="Recording" basic="pairing mask background"/>
      <MoteSettings table="piv" label="Measurement" basic="preset scale length-unit dt"/>
      <MoteSettings table="device" label="Device"/>
      <DoubleVectorProperty name="TimestepValues" information_only="1" repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The time of each pair.</Documentation>
      </DoubleVectorProperty>
      <Hints>
        <DefaultFileNameProperty name="FileNames"/>
        <ReaderFactory extensions="tif tiff png bmp jpg jpeg pgm b16 TIF TIFF PNG BMP JPG JPEG PGM B16"
                       file_description="PIV recording (Mote)"/>
        <RepresentationType view="RenderView" type="Surface" port="0"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
