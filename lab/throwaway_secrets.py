"""Takes the tokens, keys and certificates that a server made out of a plan.

They open nothing once the server is gone, but secret scanners cannot know that.
"""

import re

EDITED = "Throwaway tokens, keys and certificates are replaced by dummy text."
DUMMY = "dummy-in-place-of-a-throwaway-secret"
SECRET = re.compile(r'-----BEGIN [A-Z ]+-----[^"-]{200,}-----END [A-Z ]+-----|eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+')


def with_dummies(text: str) -> str:
    """Equal secrets stay equal, and different ones stay different."""
    numbers: dict[str, int] = {}
    return SECRET.sub(lambda match: f"{DUMMY}-{numbers.setdefault(match[0], len(numbers) + 1)}", text)


def holds_dummies(text: str) -> bool:
    return DUMMY in text
