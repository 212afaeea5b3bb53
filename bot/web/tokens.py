"""The web tokens, and the role that each gives."""

import hashlib
import hmac
import os
import re
import secrets
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from bot.core.home import Home
from knowledge.problems import SeenitError
from knowledge.text.decoding import decode_text

TOKEN_VARIABLE = "SEENIT_WEB_TOKEN"
READ_TOKEN_VARIABLE = "SEENIT_WEB_READ_TOKEN"
_MAKE_ONE = "Make one with `openssl rand -hex 24`."


class Role(IntEnum):
    STRANGER = 0  # may only sign in
    VISITOR = 1  # anyone, on a public page: may ask, and read public threads
    READER = 2  # may also see the queue, the notes, the report, the replay and the metrics
    MAINTAINER = 3  # may also read private channels' threads, and change things


@dataclass(frozen=True)
class Tokens:
    maintainer: str = field(repr=False)
    reader: str | None = field(default=None, repr=False)
    file: Path | None = None  # holds the maintainer's token, when the environment gave none

    @classmethod
    def load(cls, home: Home, host: str, *, loopback: bool) -> "Tokens":
        maintainer, reader = _from_environment(TOKEN_VARIABLE), _from_environment(READ_TOKEN_VARIABLE)
        if maintainer and maintainer == reader:
            raise SeenitError(f"{READ_TOKEN_VARIABLE} must differ from {TOKEN_VARIABLE}. {_MAKE_ONE}")
        if maintainer:
            return cls(maintainer, reader)
        if not loopback:
            raise SeenitError(
                f"The web page would listen on {host}, where other machines can reach it, so {TOKEN_VARIABLE} "
                f"must be set. {_MAKE_ONE} Or listen on 127.0.0.1."
            )
        file = home.path / "web-token"
        return cls(_from_file(file), reader, file)

    @property
    def are_required(self) -> bool:
        """Once the operator has set one, nobody is let in for where they are."""
        return self.file is None or self.reader is not None

    def role_of_token(self, given: str) -> Role:
        return next((role for role, token in self._by_role().items() if _same(given.strip(), token)), Role.STRANGER)

    def sign(self, role: Role, text: str) -> str:
        return hmac.new(self._by_role()[role].encode(), text.encode(), hashlib.sha256).hexdigest()

    def signer_of(self, text: str, signature: str) -> Role:
        return next((role for role in self._by_role() if _same(signature, self.sign(role, text))), Role.STRANGER)

    def _by_role(self) -> dict[Role, str]:
        return {Role.MAINTAINER: self.maintainer} | ({Role.READER: self.reader} if self.reader else {})


def _same(given: str, expected: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, expected)


def _checked(token: str, place: object) -> str:
    if not re.fullmatch(r"[!-~]{16,}", token):
        raise SeenitError(f"The token in {place} must be 16 or more ASCII characters, with no spaces. {_MAKE_ONE}")
    return token


def _from_environment(variable: str) -> str | None:
    token = os.environ.get(variable, "").strip()
    return _checked(token, variable) if token else None


def _from_file(file: Path) -> str:
    with open(file, "a+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
        stream.seek(0)
        token = decode_text(stream.read()).strip()
        if not token:
            token = secrets.token_urlsafe(24)
            stream.truncate(0)
            stream.write(f"{token}\n".encode())
    return _checked(token, file)
