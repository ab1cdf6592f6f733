<model>
  <materials cross_sections="mgxs.h5">
    <material id="1" temperature="400">
      <density units="g/cc" value="2"/><nuclide name="fuel" wo="3"/><nuclide name="water" wo="1"/>
    </material>
    <material id="2"><density units="macro"/><macroscopic name="split"/></material>
    <material id="3"><density units="sum"/><nuclide name="matrix" ao="1"/></material>
  </materials>
  <geometry>
    <surface id="1" type="sphere" coeffs="0 0 0 9" boundary="vacuum"/>
    <surface id="2" type="x-plane" coeffs="3"/>
    <surface id="3" type="x-plane" coeffs="6"/>
    <cell id="1" material="1" region="-1 -2"/>
    <cell id="2" material="2" region="-1 2 -3"/>
    <cell id="3" material="3" region="-1 3"/>
  </geometry>
  <settings run_mode="fixed source" energy_mode="multi-group" particles="20" batches="2"
            temperature_method="interpolation" weight_windows_file="windows.h5">
    <source file="sites.h5"><constraints energy_bounds="0 inf" time_bounds="-1 1"/></source>
    <tabular_legendre num_points="5"/>
  </settings>
  <tallies><tally id="1" nuclides="fuel total" scores="nu-fission kappa-fission"/></tallies>
</model>
