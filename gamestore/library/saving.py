"""Where a game from memory goes in a database. It is imported like any log, so nothing stored is ever replaced."""

from gamestore.core.stream import StreamRef
from gamestore.errors import InputError
from gamestore.play.audit import AuditedLog
from gamestore.play.copies import continued, renamed
from gamestore.play.effects import fresh_id
from gamestore.play.names import check_game_name, default_name, tidied
from gamestore.store.writer import Writer
from gamestore.text import quoted

SOURCE = "Python"


def save(writer: Writer, log: AuditedLog, name: str | None) -> StreamRef:
    if name is not None:
        check_game_name(tidied(name))
        return _save_as(writer, log, tidied(name))
    created = log.position.created
    stored = writer.with_id(created.id)
    if stored:
        return _add_to(writer, stored, log)
    if created.name == default_name(created.game, created.id):
        return writer.import_log(log, SOURCE)[
            0
        ]  # nobody chose this name, so a spare one will do if two ids start alike
    return _save_as(writer, log, created.name)


def _save_as(writer: Writer, log: AuditedLog, name: str) -> StreamRef:
    stored = writer.named(name)
    if stored:
        return _add_to(writer, stored, log)
    game_id = fresh_id() if writer.with_id(log.ref.id) else log.ref.id
    ref, _ = writer.import_log(renamed(log, game_id, name), SOURCE, keeps_name=True)
    return ref


def _add_to(writer: Writer, stored: StreamRef, log: AuditedLog) -> StreamRef:
    longer = continued(writer.load(stored), log)
    if longer is None:
        raise InputError(f"{quoted(stored.name)} is here already, with a different history; save under a new name.")
    return writer.import_log(longer, SOURCE)[0]
