version: 1
pairing: sequence
windows: [32, 24]
overlap: 0.5
high-pass: 5
normalise: true
scale: 0.25
length-unit: mm
dt: 0.5
