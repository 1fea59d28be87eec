"""The lab, for `panel serve app.py --plugins app`. `svm-lab` serves the same page and routes."""

import os

import panel as pn

from svm_core.server import routes
from svm_core.server.options import PASSWORD
from svm_core.server.page import build_page
from svm_core.server.site import site_from_environment

if os.environ.get(PASSWORD):
    raise RuntimeError(f"`panel serve` would ignore {PASSWORD}. Unset it, and use --basic-auth.")
if pn.state.served:
    build_page(site_from_environment())
else:
    ROUTES = routes.mount(site_from_environment())
