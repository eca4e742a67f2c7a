# Only a server can show this site. This script starts the server, follows every link, and saves the answers.
import atexit
import html
import os
import re
import signal
import subprocess
import sys
import time
from html.parser import HTMLParser
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

HOST = f"localhost:{os.environ['PORT']}"
SITE = Path(os.environ["RUNNER_TEMP"], "docs-site").resolve()
MAX_ADDRESSES = 50_000
found: set[str] = set()
waiting: list[str] = []


def add(base: str, link: str) -> None:
    try:
        parts = urlsplit(urljoin(base, link))
    except ValueError:
        return
    if parts.netloc == HOST and parts.path not in found:
        found.add(parts.path)
        waiting.append(quote(f"{parts.path}?{parts.query}".rstrip("?"), safe="%/?&=+@[]()"))


class LinkFinder(HTMLParser):
    base = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value and name in ("href", "src", "data", "poster", "srcset"):
                for link in value.split() if name == "srcset" else [value]:
                    add(self.base, link.strip(" ,"))


def save(address: str) -> None:
    connection = HTTPConnection(HOST, timeout=120)
    connection.request("GET", address, headers={"Accept": "text/html,*/*"})
    answer = connection.getresponse()
    url, page = f"http://{HOST}{address}", ""
    if answer.status in (404, 410):
        return
    if answer.status >= 500:
        sys.exit(f"The server answered {answer.status} for {address}, so the site cannot be checked.")
    if location := answer.getheader("Location"):
        add(url, location)
        target = html.escape(location.removeprefix(f"http://{HOST}"))
        # A server's redirect keeps the anchor. A page's redirect counts as doing so if its script reads the anchor.
        page = f'<meta http-equiv="refresh" content="0; url={target}"><script>location.hash</script>'
    elif answer.getheader("Content-Type", "").startswith("text/html"):
        page = answer.read().decode(errors="replace")
        finder = LinkFinder()
        finder.base = url
        finder.feed(page)
        for link in re.findall(r"""url\(["']?([^"')]+)""", html.unescape(page)):
            add(url, link)
    path = unquote(urlsplit(address).path).removeprefix(os.environ["BASE_PATH"]) or "/"
    if path.endswith("/"):
        path += "index.html"
    elif not path.endswith(".html") and (page or not Path(path).suffix):
        path += ".html"
    file = (SITE / path.lstrip("/")).resolve()
    if file.is_relative_to(SITE) and (not location or not file.exists()):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(page, encoding="utf-8")


server = subprocess.Popen(os.environ["SERVER"], shell=True, start_new_session=True)
atexit.register(os.killpg, server.pid, signal.SIGTERM)
for _ in range(120):
    try:
        HTTPConnection(HOST).connect()
        break
    except OSError:
        time.sleep(1)
root = f"http://{HOST}{os.environ['BASE_PATH']}/"
add(root, "")
for folder in os.environ["FOLDERS"].split():
    for file in Path(folder).rglob("*.html" if "server" in folder else "*.*"):
        name = file.relative_to(folder).as_posix().removesuffix("index.html").removesuffix(".html")
        if file.stem not in ("500", "_global-error"):
            add(root, quote(name))
while waiting and len(found) < MAX_ADDRESSES:
    save(waiting.pop())
if waiting or not SITE.exists():
    sys.exit(f"The server shows no page below {root}, or more than {MAX_ADDRESSES} addresses.")
