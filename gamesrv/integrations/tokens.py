"""Checks the tokens with which a site vouches for its users."""

import time
from typing import Any

import jwt
from jwt.algorithms import HMACAlgorithm

from gamesrv.integrations.keys import KeySet
from gamesrv.integrations.names import public_name
from gamesrv.model.identity import SiteUser
from gamesrv.protocol.errors import CommandError
from gamesrv.settings import BadSetting
from gamesrv.settings.site import Jwt

#: How far the site's clock may be ahead. Expiry gets no such allowance.
_AHEAD_SECONDS = 60
_SUBJECT_LENGTH = 255
_SECRET_ALGORITHMS = ["HS256", "HS384", "HS512"]
# A refusal is put in our own words, since PyJWT's may quote the token. Each has a code too.
_FAULTS: dict[type[Exception], tuple[str, str]] = {
    jwt.ExpiredSignatureError: ("expired", "it has expired"),
    jwt.ImmatureSignatureError: ("early", "it is not valid yet"),
    jwt.InvalidAudienceError: ("audience", "it is for another audience"),
    jwt.InvalidIssuerError: ("issuer", "it is from another issuer"),
    jwt.InvalidAlgorithmError: ("signature", "its algorithm is not the key's"),
    jwt.InvalidSignatureError: ("signature", "its signature is wrong"),
}
_MALFORMED = ("form", "it is not a well-formed JWT")


def _refused(fault: str, words: str) -> CommandError:
    return CommandError("bad_token", f"That token is refused: {words}", {"fault": fault})


def _keys_from(secret: str) -> list[jwt.PyJWK]:
    """The shared secret as one key for each algorithm that may use it."""
    try:
        prepared = HMACAlgorithm(HMACAlgorithm.SHA256).prepare_key(secret)
    except jwt.InvalidKeyError:
        raise BadSetting("jwt: secret is a key; publish a public key at keys_url") from None
    key = HMACAlgorithm.to_jwk(prepared, as_dict=True)
    return [jwt.PyJWK(key, algorithm) for algorithm in _SECRET_ALGORITHMS]


class Tokens:
    """Verifies a site's tokens: by its published `keys`, or without those, by the shared secret."""

    def __init__(self, settings: Jwt, keys: KeySet | None) -> None:
        self._settings = settings
        self._keys = keys
        self._secret_keys = _keys_from(settings.secret) if settings.secret else []

    async def verify(self, token: str) -> SiteUser:
        """Gives the user for whom a token vouches, or raises CommandError."""
        try:
            key = await self._key_for(token)
            claims = self._decode(token, key)
        except jwt.MissingRequiredClaimError as error:
            raise _refused("claims", f"it lacks the claim {error.claim}") from None
        except (jwt.PyJWTError, ValueError, TypeError, OverflowError, RecursionError) as error:
            fault, words = _FAULTS.get(type(error), _MALFORMED)
            raise _refused(fault, words) from None
        subject = claims["sub"]
        # Many sites put a row's number there. `isinstance` would take true and false too.
        if type(subject) is int:
            subject = str(subject)
        is_text = isinstance(subject, str) and subject.isprintable()
        if not (is_text and 1 <= len(subject) <= _SUBJECT_LENGTH):
            raise _refused("claims", f"its sub is not a text of 1 to {_SUBJECT_LENGTH} characters")
        return SiteUser(subject, public_name(claims, self._settings.name_claim))

    async def _key_for(self, token: str) -> jwt.PyJWK:
        header = jwt.get_unverified_header(token)
        if self._keys:
            keys = await self._keys.find(header.get("kid"))
            if len(keys) != 1:
                raise _refused("signature", "its kid does not name one of the site's keys")
            return keys[0]
        for key in self._secret_keys:
            if key.algorithm_name == header.get("alg"):
                return key
        raise jwt.InvalidAlgorithmError

    def _decode(self, token: str, key: jwt.PyJWK) -> dict[str, Any]:
        claims: dict[str, Any] = jwt.decode(
            token,
            key,
            algorithms=[key.algorithm_name],
            options={"require": ["exp", "sub"], "verify_sub": False, "verify_jti": False},
            audience=self._settings.audience,
            issuer=self._settings.issuer,
            leeway=_AHEAD_SECONDS,
        )
        # PyJWT has applied the leeway to the expiry too.
        if int(claims["exp"]) <= time.time():
            raise jwt.ExpiredSignatureError
        return claims
