<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="MoteKernelTrace" class="vtkMoteSource" kind="trace" label="Mote Kernel Trace">
      <Documentation short_help="See how OpenCL runs a kernel, step by step.">
        Simulates a host program and a small kernel on a generic device. The time controls step
        through it; durations are conceptual.
      </Documentation>
      <MoteSettings table="trace" label="Program" only="kernel" basic="kernel"/>
      <MoteSettings table="trace" label="Device" only="units lanes" basic="units lanes"/>
      <MoteSettings table="trace" label="Time" only="advance speed" basic="advance speed"/>
      <MoteSettings table="trace" label="NDRange" only="global local" basic="global local"/>
      <DoubleVectorProperty name="ViewSize" initial_string="view-size" command="AddToList"
                            clean_command="ClearList" repeat_command="1"
                            number_of_elements_per_command="1" number_of_elements="2"
                            default_values="1920 1080" animateable="0" panel_visibility="never">
        <Documentation>The picture's size in pixels. A view that shows it sets it.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="TimestepValues" information_only="1" repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The conceptual time of each stop.</Documentation>
      </DoubleVectorProperty>
      <OutputPort index="0" name="Picture"/>
      <OutputPort index="1" name="Steps"/>
      <Hints>
        <ShowInMenu category="Mote"/>
        <FillsView property="ViewSize"/>
        <PlaysInRealTime/>
        <Representation view="RenderView" type="LogoSourceRepresentation" port="0"/>
        <View type="None" port="1"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
