<?xml version="1.0" encoding="utf-8"?>
<!-- Distributions, meshes and weight windows -->
<model>
  <materials cross_sections="mgxs.h5">
    <material id="1"><density units="atom/b-cm" value="1"/><nuclide name="water" ao="1"/></material>
  </materials>
  <geometry>
    <surface id="1" type="sphere" coeffs="0 0 0 9" boundary="vacuum"/>
    <cell id="1" material="1" region="-1"/>
  </geometry>
  <settings run_mode="fixed source" energy_mode="mg" particles="20" batches="2" survival_biasing="1">
    <cutoff weight="0.1" weight_avg="1"/>
    <source strength="3">
      <space type="spherical" origin="1 2 3">
        <r type="powerlaw" parameters="0 2 2"/><cos_theta type="uniform" parameters="-1 1"/>
      </space>
      <angle type="mu-phi" reference_uvw="2 0 0">
        <mu type="tabular" interpolation="linear-linear" parameters="-1 1 1 2"/>
      </angle>
      <energy type="mixture">
        <pair probability="0.5"><dist type="discrete" parameters="1 2 3 5"/></pair>
        <pair probability="2"><dist type="tabular" parameters="0 10 30 1 2"/></pair>
        <pair probability="1"><dist type="normal" parameters="5 1 0 inf"/></pair>
      </energy>
      <constraints domain_type="material" domain_ids="1" energy_bounds="1 inf"/>
    </source>
    <source>
      <space type="box" parameters="0 0 0 1 1 1"/><energy type="maxwell" parameters="1e6"/>
    </source>
    <weight_windows mesh="2" energy_bounds="0 inf" lower_ww_bounds="0.1" upper_ww_bounds="1"/>
    <weight_window_generators>
      <weight_windows_generator mesh="1"><update_parameters ratio="4"/></weight_windows_generator>
    </weight_window_generators>
  </settings>
  <tallies>
    <mesh id="1" type="rectilinear" x_grid="-9 0 9" y_grid="-9 9" z_grid="-9 9"/>
    <mesh id="2" type="cylindrical" r_grid="0 9" phi_grid="0 6" z_grid="-9 9" origin="0 0 0"/>
    <mesh id="3" type="spherical" r_grid="0 4 9" theta_grid="0 3" phi_grid="0 1 6"/>
    <filter id="1" type="mesh" bins="3" translation="0 0 1"/>
    <filter id="2" type="energyout" bins="0 1 2e7"/>
    <filter id="3" type="particle" bins="neutron"/>
    <tally id="1" filters="1 2 3" scores="scatter" estimator="analog"/>
  </tallies>
</model>
