"""Sends a page's forms as a browser without scripts would."""

import re
from html import unescape
from urllib.parse import urlencode


def text_of(reply):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())


def form_on(client, path, having):
    """The address and the hidden fields of the page's first form with that in its markup."""
    page = client.get(path)
    assert page.status == 200, page.text
    form = next(each for each in re.findall(r"<form.*?</form>", page.text, re.S) if having in each)
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return re.search(r'action="([^"]*)"', form)[1], {name: unescape(text) for name, text in hidden}


def post(client, address, fields):
    kind = {"Content-Type": "application/x-www-form-urlencoded"}
    return client.request("POST", address, urlencode(fields, doseq=True), kind)


def send(client, page, having, status=303, **typed):
    address, hidden = form_on(client, page, having)
    reply = post(client, address, {"why": "a sample reason", **hidden, **typed})
    assert reply.status == status, text_of(reply)
    return reply
