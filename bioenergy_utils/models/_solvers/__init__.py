"""The tuned numerics behind the models.

A model's own file says what is computed. A module here says how it is computed quickly, and begins
with the derivation. The tests compare each with the plain formula.
"""
