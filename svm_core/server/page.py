"""The Panel app that `svm-lab` and `panel serve app.py` both serve."""

import panel as pn

from svm_core.server import assets
from svm_core.server.component import Component
from svm_core.server.site import Site
from svm_core.server.startup import warm_up


def build_page(site: Site) -> None:
    """Fill the current session's document."""
    document = pn.state.curdoc
    assert document is not None
    component = Component(site.course, site.admission)
    component.server_doc(document, title="SVM Lab", location=False)
    document.on_event("connection_lost", lambda event: component.leave())
    # The page finds a new server by itself, which also survives a restart.
    document.config.update(reconnect_session=False, notify_connection_status=False)
    document.template = assets.page_template()
    document.template_variables.update(site=site, **_sources(site))


def _sources(site: Site) -> dict[str, object]:
    """Where the page gets its parts. Panel's scripts are for the component's channel alone."""
    if at := site.addresses:
        scripts, bundle, katex = [at["bokeh.min.js"]], at["bundle.json"], at["katex.min.js"]
    else:
        warm_up()  # here, since there is no route to tell of its progress
        scripts = [*map(assets.panel_address, assets.LIBRARIES)]
        bundle, katex = site.bundle, assets.panel_address(assets.KATEX)
    return {"socket": bool(at), "scripts": scripts, "bundle": bundle, "katex": katex}
