"""A table built in Python, and its mean free time against the radius of its disk."""

import numpy as np
from matplotlib import pyplot

import carom

angles = np.linspace(0, 2 * np.pi, 6, endpoint=False)
scene = carom.Scene(
    {
        "parameters": {"r": 0.3},
        "obstacle": [
            {"type": "polygon", "vertices": np.column_stack([np.cos(angles), np.sin(angles)])},
            {"type": "circle", "center": [0, 0], "radius": "r"},
        ],
    }
)
result = carom.run(scene, members=2000, collisions=200, sweep={"r": np.linspace(0.1, 0.8, 8)})
print(result)

figure, (left, right) = pyplot.subplots(1, 2, figsize=(10, 4), layout="constrained")
carom.plot(scene).draw(left)
result.draw(right)
figure.savefig("billiard.png")
