"""`POST /api/v0/dedupe`, its links and its mail."""
import email
import email.policy
import json
import os
import socket
import time
from urllib.parse import urlsplit

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.tools.certificates import private_tls
from tests.tools.program import request

ROUTE = "/api/v0/dedupe"
CSV = {"Content-Type": "text/csv"}
TABLE = "id,name\n1,An\n1,An\n2,An\n3,Bo\n"
UNIQUE = "id,name\n1,An\n3,Bo\n"
PUBLIC_URL = "https://tables.example"


class Mailbox:
    """A real SMTP server on a free port."""

    def __init__(self, tls=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.mails, self.logins = [], []
        self.controller = Controller(self, hostname="127.0.0.1", port=port,
                                     authenticator=self.log_in, auth_require_tls=False,
                                     tls_context=tls, require_starttls=bool(tls))
        self.settings = (f'[server]\npublic_url = "{PUBLIC_URL}"\n'
                         f'[mail]\nurl = "smtp://127.0.0.1:{port}"\nfrom = "us@tables.example"\n')

    def log_in(self, _server, _session, _envelope, _mechanism, data):
        self.logins.append((data.login, data.password))
        return AuthResult(success=True)

    async def handle_DATA(self, _server, _session, envelope):
        if envelope.rcpt_tos == ["full@mail.example"]:
            return "552 Mailbox full"
        self.mails.append(envelope)
        return "250 OK"


@pytest.fixture
def mailbox():
    box = Mailbox()
    box.controller.start()
    yield box
    box.controller.stop()


def post(server, query="", table=TABLE, **headers):
    return server.post(f"{ROUTE}?key=name&{query}", table, headers=CSV | headers)


def test_the_answer_is_the_report_with_a_link(serve, run):
    report = post(serve()).json
    download = request("GET", report.pop("file"))
    assert download.text == run("dedupe", "-", "--key", "name", input=TABLE).stdout
    assert download.headers["Content-Disposition"].startswith("attachment")
    assert report == {
        "status": "success", "message": "4 records: 1 strict and 1 partial duplicates",
        "fields": 2, "records": 4, "warnings": [],
        "strict_duplicates": {"count": 1, "index_pairs": [[1, 2]], "ids": ["1"]},
        "partial_duplicates": {"count": 1, "index_pairs": [[1, 3]], "ids": ["2"]}}


def test_accept_gives_the_table_itself_and_stores_nothing(serve):
    server = serve()
    assert post(server, "action=remove", Accept="text/csv").text == UNIQUE
    assert post(server, Accept="text/csv").text.endswith("2,An,1,2,1\n3,Bo,0,,\n")
    reply = server.post(ROUTE + "?action=remove", 'a\tb\n"x\t1\n"x\t1\n',
                        headers={"Content-Type": "text/tab-separated-values", "Accept": "text/csv"})
    assert reply.text == 'a\tb\n"x\t1\n'
    assert "Only strict" in reply.headers["Dedupe-Warnings"]
    assert "file" not in post(server, "action=report").json
    assert list((server.data / "downloads").iterdir()) == []


def test_a_preview_shows_the_groups(serve):
    report = post(serve(), "action=report&preview=5&pairs=0").json
    assert report["strict_duplicates"] == {"count": 1}
    assert report["columns"] == ["id", "name"]
    assert report["groups"] == [[{"record": 1, "type": 0, "cells": ["1", "An"]},
                                 {"record": 2, "type": 1, "cells": ["1", "An"]},
                                 {"record": 3, "type": 2, "cells": ["2", "An"]}]]


def test_a_preview_goes_on_where_another_ended(serve):
    table = "name\n" + "An\n" * 12 + "Bo\nBo\nCis\nCis\n"
    server = serve()
    route = f"{ROUTE}?action=report&preview=2&preview-after="
    pages = [server.post(f"{route}{after}", table.encode()).json for after in (0, 2, 9)]
    assert [page["group_count"] for page in pages] == [3, 3, 3]
    assert [page["group_sizes"] for page in pages] == [[12, 2], [2], []]
    assert [[len(rows) for rows in page["groups"]] for page in pages] == [[12, 2], [2], []]
    assert pages[1]["groups"][0][0]["cells"] == ["Cis"]


def test_a_spared_row_stays_and_a_download_takes_a_name(serve):
    server = serve()
    report = post(server, "action=remove&spare=3").json
    assert (report["strict_duplicates"]["count"], report["partial_duplicates"]["count"]) == (1, 0)
    saved = server.get(urlsplit(report["file"]).path + "?as=Li%C3%A8ge%22%0D%0Ax")
    assert saved.text == "id,name\n1,An\n2,An\n3,Bo\n"
    assert saved.headers["Content-Disposition"].endswith("UTF-8''Li%C3%A8ge%22%0D%0Ax.csv")
    assert "no record 5 to spare" in post(server, "spare=5").json["message"]
    assert post(server, "spare=0").status == 400


def test_a_link_needs_no_token_outlasts_a_restart_and_expires(serve):
    server = serve(env={"RECONCILER_TOKEN": "a-long-enough-secret-token"})
    assert post(server).status == 401
    reply = post(server, "action=remove", Authorization="Bearer a-long-enough-secret-token")
    path = urlsplit(reply.json["file"]).path
    server.restart()
    assert server.get(path).text == UNIQUE
    assert path.rsplit("/")[-1] not in server.log

    [file] = (server.data / "downloads").iterdir()
    assert file.parent.stat().st_mode & 0o077 == 0
    os.utime(file, (0, time.time() - 24 * 3600 - 1))
    assert server.get(path).status == 404


def test_errors_have_both_forms_and_leave_no_file(serve):
    server = serve(config="[tables]\nmax_rows = 4\n")
    for reply, status, message in [
        (post(server, table='id,name\n1,"An\n'), 400, "The table, line 2: a quote is not closed"),
        (post(server, table=""), 400, "is empty"),
        (post(server, table=TABLE + "4,Cas\n"), 413, "over 4 rows"),
        (post(server, "action=drop"), 400, "flag, remove, report"),
        (post(server, "acton=remove"), 400, "acton"),
        (post(server, "email=a@mail.example%0D%0ABcc:b@mail.example"), 400, "one plain address"),
        (post(server, **{"Content-Type": "multipart/form-data; boundary=x"}), 415, "text/csv"),
    ]:
        assert (reply.status, reply.json["status"]) == (status, "error")
        assert message in reply.json["message"] == reply.json["errors"][0]["detail"]
        assert reply.json["error"]
    assert list((server.data / "downloads").iterdir()) == []


def test_the_report_is_mailed_with_a_link_that_no_header_can_steer(serve, mailbox):
    server = serve(config=mailbox.settings + 'user = "us"\npassword = "word"\n',
                   env={"RECONCILER_TOKEN": "a-long-enough-secret-token"})
    report = post(server, "action=remove&email=an@mail.example", Host="forged.example",
                  Authorization="Bearer a-long-enough-secret-token").json
    assert (report["email"], report["warnings"]) == ("an@mail.example", [])
    assert report["file"].startswith(PUBLIC_URL)

    [envelope] = mailbox.mails
    assert (envelope.mail_from, envelope.rcpt_tos) == ("us@tables.example", ["an@mail.example"])
    assert mailbox.logins == [(b"us", b"word")]
    mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
    assert report["file"] in mail.get_body().get_content()
    assert json.loads(next(mail.iter_attachments()).get_content()) == report


def test_a_mail_that_is_not_sent_is_a_warning(serve, mailbox):
    for settings, address, warning in [
        ("", "an@mail.example", "no mail server is configured"),
        (mailbox.settings, "full@mail.example", "not sent: the server answered 552"),
        (mailbox.settings + "tls = true\n", "an@mail.example", "not sent"),
    ]:
        server = serve(config=settings)
        report = post(server, f"email={address}").json
        assert warning in report["warnings"][0] and "file" in report
        assert address not in server.log
    assert mailbox.mails == []


def test_starttls_is_used_when_it_is_offered_and_checked_when_it_is_required(serve, tmp_path):
    context, authority = private_tls(tmp_path)
    box = Mailbox(context)
    box.controller.start()
    try:
        for settings, is_sent in [("", True), ("tls = true", False),
                                  (f"tls = true\nca_file = '{authority}'", True)]:
            report = post(serve(config=box.settings + settings), "email=an@mail.example").json
            assert (report["warnings"] == []) == is_sent
    finally:
        box.controller.stop()
    assert len(box.mails) == 2


def test_mail_needs_a_public_url(run):
    result = run("serve", "--port", "0", env={"RECONCILER_MAIL_URL": "smtp://127.0.0.1"})
    assert result.returncode == 2 and "server.public_url" in result.stderr
