"""Knows a key when it sees one, so that none reaches a prompt, a plan or a message."""

import os
import re
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

_KEY_FILES = """.env .env.* .envrc *.env .dev.vars *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx *.gpg
    *.asc id_rsa* id_dsa* id_ecdsa* id_ed25519* .ssh .aws .azure .gnupg .kube .docker .config .netrc _netrc .npmrc
    .pypirc .pgpass .htpasswd .git-credentials .vault-token .*_history kubeconfig *.tfvars *.tfstate* credentials
    secrets .secrets *credentials*.json *secret*.json secrets.y*ml secrets.toml credentials.y*ml credentials.toml
    service*account*.json auth.json token.json *api?key*.txt *apikey*.txt"""
_KEY_TEXT = re.compile(
    r"PRIVATE KEY(?: BLOCK)?-----|\b(?:sk-[\w-]{32}|[sr]k_live_\w{20}|A[KS]IA[0-9A-Z]{16}|gh[pousr]_\w{36}"
    r"|github_pat_\w{40}|glpat-[\w-]{20}|(?:hf|npm|gsk)_[A-Za-z0-9]{34}|xox[bp]-\d|AIza[\w-]{35})"
)
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL", re.IGNORECASE)
_ECHOED = re.compile(r"\bsk-[\w*.-]{4,}|(?<=Bearer )\S+|(?<=://)[^/\s@]+(?=@)|(?<=key=)[^&\s]+")


def is_key_file(path: Path) -> bool:
    return _key_files().match_file(path.as_posix().lower())


def holds_key(text: str) -> bool:
    return _KEY_TEXT.search(text) is not None


def without_keys(text: str) -> str:
    """A provider's error can echo the key."""
    return _ECHOED.sub("[key]", without_own_keys(text))


def without_own_keys(text: str) -> str:
    """Less the values of the environment's secrets. The longest goes first, as one can hold another."""
    secrets = [value.strip() for name, value in os.environ.items() if _SECRET_NAME.search(name)]
    for secret in sorted((each for each in secrets if len(each) >= 8), key=len, reverse=True):
        text = text.replace(secret, "[key]")
    return text


@cache
def _key_files() -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(_KEY_FILES.split())
