"""What the tests' own provider and learning platform share. They sign and verify with PyJWT, which
has no code in common with pargrade's library."""

import contextlib
import functools
import json
import threading
import time
import uuid
from dataclasses import dataclass
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
from classroom import PATIENCE
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from serving import Client

# To a browser it is another site than 127.0.0.1, where pargrade listens.
HOST = "127.0.0.2"


@functools.cache
def key_named(name):
    if name == "elliptic":
        return ec.derive_private_key(2**200 + 1, ec.SECP256R1())
    return rsa.generate_private_key(65537, 2048)


def fetch(url, fields=None, **headers):
    """A GET, or with `fields` a form's POST."""
    place = urlsplit(url)
    client = Client(f"{place.scheme}://{place.netloc}", headers)
    path = f"{place.path}?{place.query}".rstrip("?")
    return client.get(path) if fields is None else client.post(path, **fields)


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class Form(HTMLParser):
    """A page's only form."""

    def __init__(self, reply):
        super().__init__()
        self.fields, self.buttons = {}, []
        self.feed(reply.text)
        assert hasattr(self, "action"), reply

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        if tag == "form":
            self.action = attributes.get("action")
        elif tag == "input" and "name" in attributes:
            self.fields[attributes["name"]] = attributes.get("value", "")
        elif tag == "button":
            self.buttons.append(attributes)


class Refusal(Exception):
    pass


def require(condition, status, reason):
    if not condition:
        raise Refusal(status, reason)


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: str

    @property
    def fields(self):
        return {**self.query, **dict(parse_qsl(self.body))}


class OtherSite:
    """A subclass has `answer(request)`, which gives a status, a page or JSON, and headers."""

    def __init__(self):
        self.key, self.now = "first", time.time
        self.changes, self.forge = {}, None  # for its ID tokens; None removes a claim
        self.requests, self.refusals = [], []
        self.obstacle = None  # is called with each request, and may wait or refuse
        self.is_free = threading.Event()

    @property
    def key_set(self):
        kind = jwt.algorithms.get_default_algorithms()[self.algorithm]
        numbers = json.loads(kind.to_jwk(key_named(self.key).public_key()))
        return {"keys": [{**numbers, "kid": self.key, "alg": self.algorithm, "use": "sig"}]}

    @property
    def algorithm(self):
        return "ES256" if self.key == "elliptic" else "RS256"

    def id_token(self, **claims):
        now = int(self.now())
        claims = {"iat": now, "exp": now + 60, "jti": uuid.uuid4().hex, **claims, **self.changes}
        claims = {name: value for name, value in claims.items() if value is not None}
        if self.forge:
            return self.forge(claims)
        return jwt.encode(claims, key_named(self.key), self.algorithm, {"kid": self.key})

    def hang(self, request):
        """An obstacle, until `is_free` is set."""
        self.is_free.wait(PATIENCE)

    def asked_for(self, ending):
        return [each for each in self.requests if each.path.endswith(ending)]

    def reply_to(self, request):
        self.requests.append(request)
        try:
            if self.obstacle:
                self.obstacle(request)
            return self.answer(request)
        except Refusal as refusal:
            self.refusals.append(refusal.args)
            return refusal.args[0], {"error": refusal.args[1]}, {}


@contextlib.contextmanager
def running(site):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            path, query = urlsplit(self.path).path, query_of(self.path)
            request = Request(self.command, path, query, self.headers, text)
            status, body, headers = site.reply_to(request)
            is_page = isinstance(body, str)
            content = (body if is_page else json.dumps(body)).encode()
            kind = "text/html; charset=utf-8" if is_page else "application/json"
            with contextlib.suppress(ConnectionError):
                self.send_response(status)
                for pair in {
                    "Content-Type": kind,
                    "Content-Length": len(content),
                    **headers,
                }.items():
                    self.send_header(*pair)
                self.end_headers()
                self.wfile.write(content)

        do_POST = do_GET

        def log_message(self, *words):
            pass

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        site.origin = f"http://{HOST}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield site
        finally:
            site.is_free.set()
            server.shutdown()
