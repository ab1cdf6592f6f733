# The camera of wake_record.
scale: 0.1
length-unit: mm
dt: 0.048
