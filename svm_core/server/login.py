"""Panel's login, by a password or by OAuth: its settings, and our page for it."""

import hashlib
import os
from typing import Any

from bokeh.core.templates import get_env
from panel import config
from tornado.httputil import HTTPServerRequest
from tornado.web import RequestHandler

from svm_core.errors import InputError
from svm_core.server import assets
from svm_core.server.options import PASSWORD

TEMPLATE = "html/login.html"


def panel_settings(prefix: str) -> dict[str, Any]:
    """Keywords for Panel's ``get_server``; none, if the environment asks for no login."""
    # Panel strips what is typed.
    password = (os.environ.get(PASSWORD) or os.environ.get("PANEL_BASIC_AUTH") or "").strip()
    provider, template = config.oauth_provider, str(assets.STATIC / TEMPLATE)
    if os.environ.get(PASSWORD, "").isspace():
        raise InputError(f"{PASSWORD} is nothing but spaces.")
    if password and provider:
        raise InputError(f"Set {PASSWORD} or PANEL_OAUTH_PROVIDER, not both.")
    if os.path.isfile(password):  # noqa: PTH113 (a long password is too long for Path's)
        raise InputError(
            f"{PASSWORD} is the name of a file, which Panel would read. Choose another."
        )
    if password:
        chosen = {"basic_auth": password, "login_template": template}
    elif provider:
        _check_provider(provider)
        chosen = {"oauth_provider": provider, "oauth_error_template": template}
    else:
        return {}
    return chosen | {
        "logout_template": template,
        "cookie_secret": config.cookie_secret or _cookie_secret(password or config.oauth_secret),
        "cookie_path": f"{prefix}/",
    }


def _check_provider(provider: str) -> None:
    from panel.auth import AUTH_PROVIDERS

    if provider not in AUTH_PROVIDERS:
        known = ", ".join(AUTH_PROVIDERS)
        raise InputError(f"PANEL_OAUTH_PROVIDER is {provider!r}; choose from {known}.")
    if not config.oauth_key or not (config.oauth_secret or config.cookie_secret):
        raise InputError(
            "OAuth needs PANEL_OAUTH_KEY, and PANEL_OAUTH_SECRET or PANEL_COOKIE_SECRET."
        )
    if config.oauth_encryption_key:
        raise InputError("PANEL_OAUTH_ENCRYPTION works only under `panel serve`.")


def _cookie_secret(secret: str) -> str:
    """The same in every process and after every restart, until the password changes.

    No cookie that it signs tells more than a login would, but for guessing at leisure, which
    scrypt makes slow.
    """
    return hashlib.scrypt(secret.encode(), salt=b"svm-lab cookie", n=2**14, r=8, p=1).hex()


def login_address(prefix: str, request: HTTPServerRequest) -> str:
    """A browser stops on its way to a provider, whose pages would lose the scene after the `#`."""
    returning = {"code", "error"} & request.arguments.keys()
    stops = config.oauth_provider and "text/html" in request.headers.get("Accept", "")
    return f"{prefix}/sign-in" if stops and not returning else f"{prefix}/login"


class SignIn(RequestHandler):
    def get(self) -> None:
        self.write(get_env().from_string(assets.read(TEMPLATE)).render(onward="login"))
