"""The Language Server Protocol, on pygls."""

from __future__ import annotations

import asyncio
from bisect import bisect_right
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from weakref import WeakKeyDictionary

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ..documents import MARKUPS
from ..documents.findings import Finding, is_alarming, printable
from ..verdicts.prose import readable
from .hovering import description, message_of, step_at
from .quick_fixes import Edit, proved_edit
from .session import CheckOptions, Draft, Session

_SUFFIXES = {"markdown": ".md", "quarto": ".qmd", "rmd": ".md", "restructuredtext": ".rst"}
Severity = types.DiagnosticSeverity


class Server(LanguageServer):
    def __init__(self, settings: CheckOptions) -> None:
        super().__init__("derive", version("derive"), types.TextDocumentSyncKind.Full)
        self.session = Session(settings, self.publish)
        self._edits: WeakKeyDictionary[Draft, dict[int, asyncio.Future[Edit | None]]]
        self._edits = WeakKeyDictionary()

    def edited(self, uri: str) -> None:
        document = self.workspace.get_text_document(uri)
        file = to_fs_path(uri) or "untitled"
        if Path(file).suffix.lower() not in MARKUPS:
            file += _SUFFIXES.get(document.language_id or "", ".tex")
        self.session.edited(uri, Draft(file, document.source, document.version))

    def position(self, draft: Draft, offset: int) -> types.Position:
        line = max(bisect_right(draft.starts, offset) - 1, 0)
        before = draft.text[draft.starts[line] if line else 0 : offset]
        return types.Position(line, self.workspace.position_codec.client_num_units(before))

    def offset(self, draft: Draft, position: types.Position) -> int:
        at = draft.starts[min(position.line, len(draft.starts) - 1)] if position.line else 0
        units = 0
        while units < position.character and draft.text[at : at + 1] not in "\r\n":
            units += self.workspace.position_codec.client_num_units(draft.text[at])
            at += 1
        return at

    def range(self, draft: Draft, start: int, end: int) -> types.Range:
        return types.Range(self.position(draft, start), self.position(draft, end))

    def diagnostic(self, draft: Draft, finding: Finding) -> types.Diagnostic:
        return types.Diagnostic(
            self.range(draft, *draft.span(finding)),
            "\n".join(map(printable, message_of(finding))),
            Severity.Error if finding.verdict == "refuted" else Severity.Warning,
            code=finding.verdict,
            source="derive",
        )

    def _troubles(self, draft: Draft) -> Iterator[types.Diagnostic]:
        """What kept the document, or a part of it, from being checked."""
        said = [(0, draft.failure)] * bool(draft.failure)
        for notice in [*draft.report.notices, *draft.report.crashes] if draft.report else ():
            if notice.place.file == draft.file:
                said.append((draft.offset(notice.place), notice.message))
        for finding in draft.findings:
            if finding.verdict == "unreadable" and not finding.relation:
                said.append((draft.offset(finding.place), finding.message))
        for at, message in said:
            place = self.range(draft, at, min(at + 1, len(draft.text)))
            yield types.Diagnostic(place, message, Severity.Information, source="derive")

    def publish(self, uri: str, draft: Draft) -> None:
        found = [self.diagnostic(draft, x) for x in draft.findings if is_alarming(x)]
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, [*found, *self._troubles(draft)], draft.version)
        )

    async def edit_for(self, draft: Draft, finding: Finding) -> Edit | None:
        """An editor asks again whenever the cursor moves."""
        known, start = self._edits.setdefault(draft, {}), draft.offset(finding.place)
        if start not in known:
            work = self.session.thread.submit(proved_edit, draft, finding, self.session.check)
            known[start] = asyncio.wrap_future(work)
        return await asyncio.shield(known[start])


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.edited(params.text_document.uri)


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    ls.edited(params.text_document.uri)


def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    """The others may include this one, or take its macros."""
    for uri in ls.session.drafts.keys() - {params.text_document.uri}:
        ls.edited(uri)


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.session.closed(params.text_document.uri)
    ls.publish(params.text_document.uri, Draft("", ""))


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    draft = ls.session.drafts.get(params.text_document.uri)
    finding = step_at(draft, ls.offset(draft, params.position)) if draft else None
    if draft is None or finding is None:
        return None
    text = description(finding).replace("`", "ˋ")  # so that nothing ends the block
    content = types.MarkupContent(types.MarkupKind.Markdown, f"```text\n{text}\n```")
    return types.Hover(content, ls.range(draft, *draft.span(finding)))


async def _actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, actions = params.text_document.uri, list[types.CodeAction]()
    if (draft := ls.session.drafts.get(uri)) is None:
        return []
    for finding in filter(is_alarming, draft.findings):
        diagnostic = ls.diagnostic(draft, finding)
        own, asked = diagnostic.range, params.range
        repair = finding.evidence and finding.evidence.repair
        near = own.start.line <= asked.end.line and asked.start.line <= own.end.line
        if repair and near and (edit := await ls.edit_for(draft, finding)):
            change = types.TextEdit(ls.range(draft, edit.start, edit.end), edit.text)
            title = f"Repair ({readable(repair.change)}): {' '.join(edit.text.split())}"
            fix = types.CodeAction(title, types.CodeActionKind.QuickFix, [diagnostic])
            fix.edit = types.WorkspaceEdit({uri: [change]})
            actions.append(fix)
    return [] if draft.stale.is_set() else actions


def serve(settings: CheckOptions) -> None:
    server = Server(settings)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_actions)
    try:
        server.start_io()
    finally:
        server.session.end()
