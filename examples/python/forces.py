"""Orbits between two attracting centres, from an array of starts."""

import numpy as np

import carom

angles = np.linspace(0.1, 3, 200)
starts = np.column_stack([0 * angles, 0 * angles, 1.2 * np.cos(angles), 1.2 * np.sin(angles)])
result = carom.run("two-centres", starts=starts, time=5, observe="lyapunov")
print("largest exponent:", result.arrays["finite_time_lyapunov"].values.max())

orbit = carom.trace("two-centres", starts=starts, member=17, time=5, every=0.01)
print("top speed:", np.hypot(orbit["vx"], orbit["vy"]).max())
carom.plot("two-centres", "forces.png", start=starts[17], time=5, colour="speed")
