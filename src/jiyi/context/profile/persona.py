"""The persona, which the owner wrote for the model, in a section of its own."""

from dataclasses import replace

from sqlalchemy import Connection

from jiyi.context.frame import framed, unframed
from jiyi.context.hits import HitMaker
from jiyi.context.viewpoint import Viewpoint
from jiyi.mind.mind import Mind
from jiyi.results.records import Block
from jiyi.text.normal import language_of


def persona_block(connection: Connection, mind: Mind) -> Block:
    block = mind.memo.get(__name__)
    if not isinstance(block, Block):
        block = mind.memo[__name__] = _latest(connection, mind)
    return block


def _latest(connection: Connection, mind: Mind) -> Block:
    versions = HitMaker(connection, Viewpoint.of(mind, None)).whole(mind.shelf.all("persona"))
    if not versions or not versions[-1].text.strip():
        return Block()
    hit = replace(versions[-1], text=unframed(versions[-1].text.strip()))
    return Block(framed("persona", language_of(hit.text), hit.text), [hit])
