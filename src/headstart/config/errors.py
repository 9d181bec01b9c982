"""The mistakes in a config that callers tell apart."""

from headstart.core.errors import SettingError


class UnknownKey(SettingError):
    """A key that the chosen option does not have."""


class UnknownOption(SettingError):
    """An option that its group does not have."""


def brief(error: BaseException) -> str:
    """A library's message without its search path. Hydra keeps some reasons in the cause."""
    text = str(error).partition("\n\n")[0].strip()
    if error.__cause__ and "\n" not in text:
        return ": ".join(filter(None, [text, *brief(error.__cause__).splitlines()[:1]]))
    return text
