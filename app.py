"""For `panel serve app.py`. The `svm-lab` command adds the limits and the compression."""

from svm_core.server.component import build_page
from svm_core.server.startup import warm_up

warm_up()
build_page()
