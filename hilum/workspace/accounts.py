"""Who may sign in, and in which role."""

import math
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

from hilum.errors import InputError, did_you_mean
from hilum.workspace.access_log import AccessLog, system_user
from hilum.workspace.account_tables import Account, AccountTables, Role, account_tables

__all__ = ["SESSION_SECONDS", "Account", "Reviewers", "Role"]

SESSION_SECONDS = 12 * 3600
_LINK_SECONDS = 3600
_LONGEST_NAME = 60


class Reviewers:
    """`Workspace.reviewers`: the accounts of the review app, and the `log` of who took what."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.log = AccessLog(path.with_name("access.sqlite"))

    # Who there is

    def accounts(self) -> list[Account]:
        with account_tables(self._path, write=False) as tables:
            return tables.accounts()

    def names(self, at_least: Role = Role.READER) -> list[str]:
        return [account.name for account in self.accounts() if account.role.covers(at_least)]

    def curators(self) -> list[str]:
        """The radiologists, and those admins who also curate."""
        return [account.name for account in self.accounts() if account.curates]

    def role_of(self, name: str) -> Role:
        return self._find(name, self.accounts()).role

    def check(self, wanted: Iterable[str]) -> None:
        """Refuse a name that is not a reviewer's."""
        accounts = self.accounts()
        for name in wanted:
            self._find(name, accounts)

    # Changing that

    def add(self, name: str, role: Role | str | None = None, *, curates: bool = False) -> str:
        """Returns a reviewer's access key. For one who already has an account, this replaces their way in.

        Args:
            name: As colleagues will see it.
            role: "reader", "radiologist" or "admin". Without it, a new reviewer is a radiologist; others keep theirs.
            curates: This admin also curates, so the quorum waits for them.
        """
        with account_tables(self._path, write=True) as tables:
            account = _enrol(tables, name, role, curates=curates, login=None)
            self.log.record("add", f"{account.name}: {account.describe_role()}, with a new key")
            return tables.issue(account.name, "key", math.inf)

    def add_login(self, name: str, login: str, role: Role | str | None = None, *, curates: bool = False) -> None:
        """Like `add`, for one who uses the hospital's sign-in, where they are `login`. They have no key."""
        login = login.strip()
        if not login or not login.isprintable():
            raise InputError("Give the login as the hospital's sign-in knows it, such as an email address.")
        with account_tables(self._path, write=True) as tables:
            holder = tables.name_of_login(login)
            account = _enrol(tables, name, role, curates=curates, login=login)
            if holder not in (None, account.name):
                raise InputError(f"{login} is already the login of {holder}. Each person has one account.")
            self.log.record("add", f"{account.name}: {account.describe_role()}, with the login {login}")

    def set_role(self, name: str, role: Role | str, *, curates: bool = False) -> None:
        """It holds from their next click. The arguments are those of `add`."""
        with account_tables(self._path, write=True) as tables:
            account = _with_role(self._find(name, tables.accounts()), role, curates=curates)
            tables.save_account(account)
            self.log.record("change role", f"{name}: {account.describe_role()}")

    def revoke(self, name: str) -> None:
        """End a reviewer's access at once. Their settled decisions stay."""
        with account_tables(self._path, write=True) as tables:
            self._find(name, tables.accounts())
            tables.delete_secrets_of(name)
            tables.delete_account(name)
        self.log.record("revoke", name)  # afterwards, so that a damaged log cannot keep anyone in

    def add_owner(self) -> None:
        """Make an admin of the user who runs this process."""
        self.add(system_user(), Role.ADMIN)

    # Signing in

    def one_time_key(self, name: str) -> str:
        """For a link, which stays in a browser's history and so must work only once."""
        with account_tables(self._path, write=True) as tables:
            self._find(name, tables.accounts())
            return tables.issue(name, "link", _LINK_SECONDS)

    def sign_in(self, key: str) -> str | None:
        """A session's token, if the key is good."""
        with account_tables(self._path, write=True) as tables:
            name = tables.holder(key, "key") or tables.holder(key, "link")
            tables.delete_secret(key, "link")
            return self._start_session(tables, name, "with a key") if name else None

    def sign_in_login(self, login: str, proof: str) -> str | None:
        """A session's token for one whom the hospital's sign-in has vouched for, unless this `proof` is spent."""
        with account_tables(self._path, write=True) as tables:
            name = tables.name_of_login(login)
            if not name:
                raise InputError(f"{login} has no account here. Ask whoever runs hilum for you.")
            if tables.holder(proof, "spent"):
                return None
            tables.save_secret(proof, name, "spent", SESSION_SECONDS)
            return self._start_session(tables, name, f"as {login}")

    def signed_in(self, token: str) -> str | None:
        """Whose session this is."""
        with account_tables(self._path, write=False) as tables:
            return tables.holder(token, "session")

    def permit(self, token: str, needed: Role) -> str:
        """Returns whose session this is, if it still holds and their role allows what is `needed`."""
        with account_tables(self._path, write=False) as tables:
            name = tables.holder(token, "session")
            if not name:
                raise InputError("You are no longer signed in, so nothing was done. Sign in again.")
            if not self._find(name, tables.accounts()).role.covers(needed):
                raise InputError(f"This needs the role {needed}, so nothing was done. Ask whoever runs hilum for you.")
            return name

    def sign_out(self, token: str) -> None:
        with account_tables(self._path, write=True) as tables:
            tables.delete_secret(token, "session")

    # Hints

    def command_to_add(self, name: str, options: Sequence[str] = ()) -> str:
        """It works as it is, from any folder."""
        options = (*options, "-w", str(self._path.parent.parent))
        arguments = [*options, "--", name] if name.startswith("-") else [name, *options]
        return shlex.join(["hilum", "reviewers", "add", *arguments])

    def command_for_owner(self) -> str:
        """Gives the user who runs this process a key as an admin, and keeps whether they curate."""
        user = system_user()
        curates = user.casefold() in {name.casefold() for name in self.curators()}
        return self.command_to_add(user, ["--role", "admin", *(["--curates"] if curates else [])])

    def _find(self, name: str, accounts: list[Account]) -> Account:
        by_name = {account.name: account for account in accounts}
        if name not in by_name:
            hint = did_you_mean(name, list(by_name))
            raise InputError(f"Unknown reviewer '{name}'.{hint} Add one with `{self.command_to_add(name)}`.")
        return by_name[name]

    def _start_session(self, tables: AccountTables, name: str, how: str) -> str:
        self.log.record("sign in", how, by=name)
        return tables.issue(name, "session", SESSION_SECONDS)


def _enrol(tables: AccountTables, name: str, role: str | None, *, curates: bool, login: str | None) -> Account:
    """Make the account, or end the key and the sessions of the one that has this name in any case."""
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InputError(f"A reviewer's name has 1 to {_LONGEST_NAME} characters.")
    if curates and not role:
        raise InputError("To say that an admin curates, give the role admin too.")
    known = {account.name.casefold(): account for account in tables.accounts()}
    new = Account(name, Role.RADIOLOGIST, curates=True, login=None)
    account = known.get(name.casefold(), new)._replace(login=login)
    if role:
        account = _with_role(account, role, curates=curates)
    tables.save_account(account)
    tables.delete_secrets_of(account.name)
    return account


def _with_role(account: Account, role: str, *, curates: bool) -> Account:
    if role not in list(Role):
        raise InputError(f"There is no role '{role}'. Choose reader, radiologist or admin.")
    if curates and role == Role.READER:
        raise InputError("A reader does not curate. Choose the role radiologist.")
    return account._replace(role=Role(role), curates=curates or role == Role.RADIOLOGIST)
