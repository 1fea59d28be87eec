"""The yardstick for page building: a bare Panel page with one plot and three sliders."""

import panel as pn
from bokeh.plotting import figure

plot = figure()
plot.scatter([1, 2, 3], [1, 4, 9])
pn.Row(pn.Column(*(pn.widgets.FloatSlider(start=0, end=1) for _ in range(3))), plot).servable()
