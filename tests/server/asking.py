"""Plain requests to a server."""

import json
import time
import urllib.error
import urllib.request


def get(url, **headers):
    try:
        return urllib.request.urlopen(urllib.request.Request(url, headers=headers), timeout=60)
    except urllib.error.HTTPError as refusal:
        return refusal


def visitors(server):
    return json.load(get(server.url + "liveness"))["visitors"]


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False
