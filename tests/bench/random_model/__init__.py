"""Seeded random multigroup models that are valid by construction, written with OpenMC's API.

They keep clear of the few places where OpenMC 0.16 itself departs from the transport equation; a
comment marks each.
"""
