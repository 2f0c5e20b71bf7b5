"""`derive lsp`, through the client of pygls over standard input and output."""

import asyncio
import sys

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

SLIP = r"""\newcommand{\val}{V}
Write 𝒮 for the states. % a letter of two UTF-16 units
\begin{align*}
  Q^* - Q^\pi &= (r + \gamma P \val^*) - (r + \gamma P \val^\pi) \\
  \label{𝒮}  &= P (\val^* - \val^\pi)
\end{align*}
"""
MENDED = SLIP.replace("&= P (", r"&= \gamma P (")


class Editor:
    def __init__(self, folder, name):
        self.uri, self.version = (folder / name).as_uri(), 0
        self.client, self.published = LanguageClient("test", "1"), asyncio.Queue()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def _(params):
            self.published.put_nowait(params)

    async def __aenter__(self):
        await self.client.start_io(sys.executable, "-m", "derivations", "lsp")
        await self.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        self.client.initialized(types.InitializedParams())
        return self

    async def __aexit__(self, *_):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    def type(self, text):
        self.version += 1
        if self.version == 1:
            item = types.TextDocumentItem(self.uri, "latex", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            name = types.VersionedTextDocumentIdentifier(self.version, self.uri)
            whole = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, [whole]))

    async def diagnostics(self):
        latest = await asyncio.wait_for(self.published.get(), 200)
        assert latest.version == self.version  # nothing is said of a text that is gone
        return latest.diagnostics

    async def hover(self, line, character):
        name, place = types.TextDocumentIdentifier(self.uri), types.Position(line, character)
        found = await self.client.text_document_hover_async(types.HoverParams(name, place))
        return found and found.contents.value

    async def actions(self, diagnostic):
        context = types.CodeActionContext([diagnostic])
        asked = types.CodeActionParams(
            types.TextDocumentIdentifier(self.uri), diagnostic.range, context
        )
        return await self.client.text_document_code_action_async(asked)


def applied(text, edit):
    rows = [row.encode("utf-16-le") for row in text.splitlines(keepends=True)]
    start, end = edit.range.start, edit.range.end
    head = b"".join(rows[: start.line]) + rows[start.line][: 2 * start.character]
    tail = rows[end.line][2 * end.character :] + b"".join(rows[end.line + 1 :])
    return head.decode("utf-16-le") + edit.new_text + tail.decode("utf-16-le")


@pytest.mark.slow
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_slip_is_shown_explained_and_repaired(tmp_path, newline):
    text = SLIP.replace("\n", newline)

    async def session():
        async with Editor(tmp_path, "never saved.tex") as editor:
            editor.type(text[:60])
            editor.type(text)
            assert await editor.hover(4, 18) is None  # it answers while the check runs
            (shown,) = await editor.diagnostics()
            assert (shown.code, shown.severity) == ("refuted", types.DiagnosticSeverity.Error)
            assert shown.range.start == types.Position(4, 15)
            assert "counterexample: γ = 1/2" in await editor.hover(4, 18)
            explained = await editor.hover(3, 20)
            assert "proved" in explained and "proof:" in explained and "symbols:" in explained
            (action,) = await editor.actions(shown)
            mended = applied(text, *action.edit.changes[editor.uri])
            assert mended == MENDED.replace("\n", newline)
            editor.type(mended)
            assert not await editor.diagnostics()

    asyncio.run(session())


@pytest.mark.slow
def test_stale_work_is_dropped_and_trouble_is_named(tmp_path):
    steps = (
        rf"\[ \|T^{{{k}}} Q - Q^*\| \le \gamma^{{{k + 1}}} \|Q - Q^*\| \]" for k in range(1, 300)
    )

    async def session():
        async with Editor(tmp_path, "notes.tex") as editor:
            editor.type("\n\n".join(steps))
            await asyncio.sleep(3)
            editor.type(r"\def\a{\a} $\a = 1$")
            (trouble,) = await editor.diagnostics()
            assert r"\a" in trouble.message
            editor.type(r"So \[ \|TQ - TQ'\| \le \gamma \|Q - Q'\| \]")
            assert not await editor.diagnostics()

    asyncio.run(session())
