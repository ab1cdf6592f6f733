<model>
  <materials cross_sections="mgxs.h5">
    <material id="1" name="fuel"><density units="macro"/><macroscopic name="fuel"/></material>
    <material id="2"><density units="macro" value="2"/><macroscopic name="water"/></material>
  </materials>
  <geometry>
    <surface id="1" type="x-plane" coeffs="-4" boundary="periodic" periodic_surface_id="2"/>
    <surface id="2" type="x-plane" coeffs="4" boundary="periodic"/>
    <surface id="3" type="x-cylinder" coeffs="0 0 4" boundary="white" albedo="0.5"/>
    <surface id="4" type="plane" coeffs="1 1 0 0"/>
    <surface id="5" type="z-torus" coeffs="0 0 0 0.6 0.2 0.1"/>
    <surface id="6" type="quadric" coeffs="1 2 1 0 0 0 0 0 0 -0.1"/>
    <surface id="7" type="y-cone" coeffs="0 0 0 1"/>
    <cell id="1" fill="10" region="1 -2 -3 4" rotation="0 0 30" translation="1 0 0"/>
    <cell id="2" fill="11" region="1 -2 -3 -4" rotation="0 1 0 -1 0 0 0 0 1"/>
    <cell id="3" universe="1" material="1 2 1" region="-5 | -6 -7" temperature="294 600 294"/>
    <cell id="4" universe="1" material="void" region="~(-5 | -6 -7)"/>
    <cell id="5" universe="2" material="2" density="0.5"/>
    <lattice id="10" dimension="2 1 1" lower_left="-2 -1 -1" pitch="2 2 2" outer="2">
      <universes>1 1</universes>
    </lattice>
    <hex_lattice id="11" n_rings="2" n_axial="1" center="0 0 0" pitch="2 3" orientation="x"
                 outer="2" universes="2 2 2 1 2 2 2"/>
  </geometry>
  <settings energy_mode="multi-group" particles="20" batches="3" inactive="1" entropy_mesh="1">
    <mesh id="1" dimension="2 2" lower_left="-4 -4" width="4 4"/>
    <trigger active="true" max_batches="5" batch_interval="1"/>
    <keff_trigger type="std_dev" threshold="0.1"/>
    <generations_per_batch>2</generations_per_batch>
  </settings>
  <tallies>
    <filter id="1" type="distribcell" bins="3"/>
    <filter id="2" type="universe" bins="1 2"/>
    <filter id="3" type="surface" bins="4"/>
    <tally id="1" filters="1 2" scores="flux total"><trigger type="rel_err" threshold="1"/></tally>
    <tally id="2" filters="3" scores="current"/>
  </tallies>
</model>
