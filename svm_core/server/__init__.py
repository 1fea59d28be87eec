"""The only importer of Panel, Bokeh and Tornado."""
