"""The continuous-energy spheres that continuous.py runs in both programs, as XML texts."""

from xml.etree import ElementTree

import h5py
import invented_data
import numpy as np

BATCHES = 40
FUSION, THERMAL = 14.1e6, 0.0253
WARM = 0.0467  # No discrete energy that follows from it lies on the edge of a bin.
ATOMS = 0.05  # per barn and cm
SPECTRUM = [0] + [float(f"{m}e{e}") for e in range(-4, 6) for m in (1, 1.5, 2.2, 3.3, 4.7, 6.8)]
SPECTRUM += [1e6 + 5e5 * i for i in range(26)] + [1.39e7, 1.42e7, 2e7]
BANDS = [0, 0.004, 0.02, 0.03, 0.1, 1, 1e4, 5e5, 2e6, 5e6, 9e6, 1.3e7, 2e7]
RATES = "total absorption scatter fission nu-fission kappa-fission elastic (n,gamma) (n,2n)"
DOSE = "<energy>1e-3 0.1 1e3 1e5 1e6 5e6 1.2e7 2e7</energy><y>3 3.5 8 60 300 420 500 480</y>"


def text(numbers):
    return " ".join(map(str, numbers))


def material(nuclides, more="", density=f'value="{ATOMS}" units="atom/b-cm"', by="ao"):
    parts = "".join(f'<nuclide name="{name}" {by}="{share}"/>' for name, share in nuclides.items())
    return f'<material id="1"><density {density}/>{parts}{more}</material>'


def tally(number, filters, scores, more=""):
    return f'<tally id="{number}" filters="{filters}" scores="{scores}">{more}</tally>'


def sphere(
    filling, radius, energy, settings="", tallies="", cell="", scores=RATES, eigenvalue=False
):
    """A beam from the centre. Slices across it show the angles of neutrons, band by band."""
    edge = 2 * radius
    mode = "<run_mode>eigenvalue</run_mode><inactive>10</inactive>"
    return f"""<model><materials>{filling}</materials>
<geometry><surface id="1" type="sphere" coeffs="0 0 0 {radius}"/>
<surface id="2" type="sphere" coeffs="0 0 0 {edge}" boundary="vacuum"/>
<cell id="1" material="1" region="-1" {cell}/><cell id="2" material="void" region="1 -2"/>
</geometry>
<settings>{mode if eigenvalue else "<run_mode>fixed source</run_mode>"}
<particles>PARTICLES</particles><batches>{BATCHES + 10 * eigenvalue}</batches>{settings}
<output><summary>false</summary><tallies>false</tallies></output>
<source><space type="point" parameters="0 0 0"/>
<angle type="monodirectional" reference_uvw="0 0 1"/>
<energy type="discrete" parameters="{energy} 1"/></source></settings>
<tallies><mesh id="1" dimension="1 1 7" lower_left="{text([-edge] * 3)}"
 upper_right="{text([edge] * 3)}"/>
<filter id="1" type="cell" bins="1"/><filter id="2" type="energy" bins="{text(SPECTRUM)}"/>
<filter id="3" type="mesh" bins="1"/><filter id="4" type="energy" bins="{text(BANDS)}"/>
{tally(1, "1 2", "flux")}{tally(2, "3 4", "flux")}{tally(3, "1", scores)}{tallies}
</tallies></model>"""


def radius_for(path, energy):
    """Three mean free paths, or less where fission could make the sphere critical."""
    with h5py.File(path) as file:
        nuclide = file[path.stem]
        grid, total = nuclide["energy/294K"][()], 0
        for reaction in nuclide["reactions"].values():
            xs = reaction["294K/xs"]
            first = xs.attrs["threshold_idx"]
            if not reaction.attrs["redundant"]:
                total += np.interp(energy, grid[first : first + len(xs)], xs[()], left=0)
        radius = 3 / (ATOMS * total)
        return float(f"{min(radius, 3.5) if 'total_nu' in nuclide else radius:.2g}")


def library_cases(listing):
    """Two spheres for each nuclide, and the moderators."""
    for entry in ElementTree.parse(listing).iterfind("library[@type='neutron']"):
        name = entry.get("materials")
        for label, energy in (("14MeV", FUSION), ("thermal", THERMAL)):
            radius = radius_for(listing.parent / entry.get("path"), energy)
            yield f"{name}-{label}", sphere(material({name: 1}), radius, energy)
    water = material({"H1": 2, "O16": 1}, '<sab name="c_H_in_H2O"/>', 'value="1" units="g/cc"')
    graphite = material({"C0": 1}, '<sab name="c_Graphite"/>', 'value="1700" units="kg/m3"')
    yield "water-14MeV", sphere(water, 15, FUSION)
    yield "water-thermal", sphere(water, 2, THERMAL)
    yield "graphite-14MeV", sphere(graphite, 40, FUSION)
    yield "graphite-thermal", sphere(graphite, 15, THERMAL)
    uranium = material({"U238": 1})
    interpolation = "<temperature_method>interpolation</temperature_method>"
    yield "U238-unresolved", sphere(uranium, 12, 6e4)
    yield "U238-without-tables", sphere(uranium, 12, 6e4, "<ptables>false</ptables>")
    yield "U238-resonances", sphere(uranium, 8, 40)
    yield "U238-at-600K", sphere(uranium, 8, 40, interpolation, cell='temperature="600"')


def law_cases():
    light = invented_data.LIGHT
    for name in invented_data.NUCLIDES:
        yield name, sphere(material({name: 1}), 6, FUSION)
    yield "FreeGas", sphere(material({light: 1}), 20, 20)
    for name in invented_data.THERMAL_TABLES:
        yield name, sphere(material({light: 1}, f'<sab name="{name}"/>'), 8, WARM)


def tally_cases():
    mixture = material({"Heated": 2, "Fissile": 1})
    energies = "heating heating-local damage-energy (n,Xt) 105"
    parts = "<nuclides>Heated Fissile total</nuclides>"
    by_nuclide = tally(4, "1 4", f"{RATES} {energies}", parts)
    yield "scores-by-nuclide", sphere(mixture, 15, FUSION, tallies=by_nuclide)
    yield "heating-eigenvalue", sphere(mixture, 60, FUSION, scores=energies, eigenvalue=True)
    laws = ["histogram", "linear-linear", "linear-log", "log-linear", "log-log", "cubic"]
    doses = "".join(
        f'<filter id="{i}" type="energyfunction">{DOSE}'
        f"<interpolation>{law}</interpolation></filter>" + tally(i, f"3 {i}", "flux")
        for i, law in enumerate(laws, 5)
    )
    yield "dose", sphere(material({"Evaporation": 1, "Light": 1}), 20, FUSION, tallies=doses)
    mixture = material({"Kalbach": 1, "Fissile": 1, "Light": 1})
    for estimator in ("collision", "analog"):
        # OpenMC's analog estimator never scores (n,gamma).
        scores = "flux total absorption scatter fission nu-fission (n,2n)"
        other = tally(4, "1 4", scores, f"<estimator>{estimator}</estimator>")
        yield estimator, sphere(mixture, 15, FUSION, tallies=other)
    outgoing = f'<filter id="5" type="energyout" bins="{text(BANDS)}"/>'
    matrices = outgoing + tally(4, "4 5", "scatter nu-scatter nu-fission")
    yield "outgoing-energy", sphere(mixture, 15, FUSION, tallies=matrices)
    currents = '<filter id="5" type="surface" bins="1"/>' + tally(4, "5 4", "current")
    yield "current", sphere(mixture, 15, FUSION, tallies=currents)


def setting_cases():
    mixture = material({"Kalbach": 1, "Fissile": 1, "Light": 1})
    windows = (
        '<mesh id="9" dimension="1 1 3" lower_left="-30 -30 -15" upper_right="30 30 15"/>'
        '<weight_windows id="1" mesh="9" particle_type="neutron" energy_bounds="0 1e6 2e7"'
        ' lower_ww_bounds="0.05 2 -1 0.1 0.5 0.02" upper_ww_bounds="0.2 8 -1 0.5 2.5 0.1"/>'
    )
    for name, settings in {
        "energy-cutoff": "<cutoff><energy_neutron>3e5</energy_neutron></cutoff>",
        "survival-biasing": "<survival_biasing>true</survival_biasing>",
        "no-fission-neutrons": "<create_fission_neutrons>false</create_fission_neutrons>",
        "weight-windows": windows,
    }.items():
        yield name, sphere(mixture, 15, FUSION, settings)
    prompt = "<create_delayed_neutrons>false</create_delayed_neutrons>"
    yield "eigenvalue", sphere(mixture, 40, FUSION, eigenvalue=True)
    yield "prompt-eigenvalue", sphere(mixture, 40, FUSION, prompt, eigenvalue=True)
    by_weight = material({"Plain": 9, "Light": 1}, density='value="1" units="g/cm3"', by="wo")
    yield "cell-density", sphere(by_weight, 10, 1e3, cell='density="1.6"')
    threshold = "<free_gas_threshold>2</free_gas_threshold>"
    yield "free-gas-threshold", sphere(material({"Light": 1}), 20, 0.3, threshold)
    bound = material({"Light": 2, "Plain": 1}, '<sab name="c_Mixed" fraction="0.6"/>')
    interpolation = "<temperature_method>interpolation</temperature_method>"
    yield "partly-bound", sphere(bound, 10, WARM)
    crystal = material({"Light": 2, "Plain": 1}, '<sab name="c_Coherent"/>')
    yield "nearest-temperature", sphere(crystal, 10, WARM, cell='temperature="595"')
    warm = 'temperature="400"'
    yield "interpolation", sphere(material({"Plain": 1}), 10, WARM, interpolation, cell=warm)
    yield "bound-interpolation", sphere(bound, 10, WARM, interpolation, cell=warm)


def invented_cases():
    return dict([*law_cases(), *tally_cases(), *setting_cases()])
