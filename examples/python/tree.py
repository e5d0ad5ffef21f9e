"""Where a swaying tree turns chaotic."""

import numpy as np

import carom

scene = carom.Scene("tree", wavelength=300)
result = carom.run(scene, steps=3e4, observe="lyapunov", sweep={"wind_magnitude": "0.1:2:32"})
table = result.tables["sweep"]
print("chaos begins at", table["wind_magnitude"][np.argmax(table["lyapunov"] > 0)])
result.draw()[0].axhline(0, color="grey")
result.pictures["lyapunov"].save("tree.svg")
