"""Help in the words of a command line, where Typer would print Python's types and the limits of its integers."""

from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

# A limit from here up only keeps a number within its field.
_NO_REAL_LIMIT = 10**9


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> Any:
        return _in_plain_words(super().get_params(ctx))


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> Any:
        return _in_plain_words(super().get_params(ctx))


class _Argument(TyperArgument):
    @property
    def display_name_raw(self) -> str:
        return super().display_name_raw.strip("[].").upper()

    def display_type_rich(self, ctx: Any) -> None:
        return None

    def get_usage_pieces(self, ctx: Any) -> list[str]:
        name = self.display_name_raw
        return [(name if self.required else f"[{name}]") + "..." * (self.nargs != 1)]


def _in_plain_words(parameters: list[Any]) -> list[Any]:
    for parameter in parameters:
        if isinstance(parameter, TyperArgument):
            # Typer has no setting for the class of an argument.
            parameter.__class__ = _Argument
        elif isinstance(parameter, TyperOption):
            if parameter.is_flag:
                parameter.metavar = ""
            if parameter.max is None or parameter.max >= _NO_REAL_LIMIT:
                # These two are only shown. The option's type is what checks a value.
                parameter.min = parameter.max = None
    return parameters
