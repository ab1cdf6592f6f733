<model>
  <materials cross_sections="cross_sections.xml">
    <material id="1" temperature="500">
      <density units="kg/m3" value="900"/>
      <nuclide name="Light" ao="2"/><nuclide name="Heated" ao="1"/>
      <sab name="c_Coherent" fraction="0.5"/>
    </material>
  </materials>
  <geometry>
    <surface id="1" type="sphere" coeffs="0 0 0 9" boundary="reflective"/>
    <cell id="1" material="1" region="-1" density="1.1"/>
  </geometry>
  <settings run_mode="fixed source" particles="20" batches="2" temperature_method="interpolation"
            ptables="false" free_gas_threshold="100">
    <cutoff energy_neutron="1e-3"/>
    <source><energy type="watt" parameters="1e6 2e-6"/></source>
  </settings>
  <tallies>
    <filter id="1" type="energyfunction" energy="1 10 1e3 1e7" y="1 2 3 4" interpolation="cubic"/>
    <filter id="2" type="material" bins="1"/>
    <tally id="1" filters="1 2" nuclides="Heated total" scores="heating (n,gamma) 105 4"/>
  </tallies>
</model>
