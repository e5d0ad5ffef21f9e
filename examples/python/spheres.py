"""The best angle for a pool shot, and a film of it."""

import carom

best = carom.optimize("pool", vary={"angle": (-0.8, 0.8)}, evaluations=2000)
angle = best.parameters["angle"]
print(f"angle {angle:.4f} leaves a loss of {best['loss'].value:.4f}")
carom.animate("pool", "spheres.gif", set={"angle": angle}, frames=30)
