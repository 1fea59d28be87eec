"""The image's health check: it fails unless the server answers at its port and prefix."""

import os
from http.client import HTTPConnection

address = os.environ.get("SVM_LAB_ADDRESS") or "0.0.0.0"
host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
prefix = os.environ.get("SVM_LAB_PREFIX", "").strip("/")
port = int(os.environ.get("SVM_LAB_PORT") or os.environ.get("PORT") or 5006)

# Not urllib, which would follow a campus's HTTP_PROXY.
connection = HTTPConnection(host, port, timeout=8)
connection.request("GET", f"/{prefix}/liveness" if prefix else "/liveness")
raise SystemExit(connection.getresponse().status != 200)
