"""A dishonest server: it has the real key, and rebuilds the chain over whatever it likes."""

from match_domain.log.chain import Chain
from tests.support.matches import KEY, copied


def resealed(entries, key=KEY):
    chain, forged = Chain(), copied(entries)
    for number, entry in enumerate(forged, 1):
        entry.number = number
        chain.seal(entry, key)
    return forged


def first_event(entries, name):
    """The first entry with an event of this type, the event with its audience, and the game's own message."""
    for entry in entries:
        for event in entry.events:
            content = getattr(event.full, event.full.WhichOneof("kind"))
            if content.DESCRIPTOR.name == "Event":
                content = getattr(content, content.WhichOneof("kind"))
            if name == content.DESCRIPTOR.name:
                return entry, event, content
    raise LookupError(name)
