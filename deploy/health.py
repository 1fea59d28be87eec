"""The image's health check: it fails unless the server answers at its port and prefix."""

import os
import ssl
from http.client import HTTPConnection, HTTPSConnection

address = os.environ.get("SVM_LAB_ADDRESS") or "0.0.0.0"
host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
prefix = os.environ.get("SVM_LAB_PREFIX", "").strip("/")
port = int(os.environ.get("SVM_LAB_PORT") or os.environ.get("PORT") or 5006)

# Not urllib, which would follow a campus's HTTP_PROXY.
if os.environ.get("SVM_LAB_CERTFILE"):
    # The certificate is for the public name, and nothing secret is sent.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    connection = HTTPSConnection(host, port, timeout=8, context=context)
else:
    connection = HTTPConnection(host, port, timeout=8)
connection.request("GET", f"/{prefix}/liveness" if prefix else "/liveness")
raise SystemExit(connection.getresponse().status != 200)
