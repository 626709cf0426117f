"""Match options: what a game offers, and what a request may set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from match_api.v1.log_pb2 import Setting
from match_domain.engine.errors import bad_request, did_you_mean, quoted


@dataclass(frozen=True)
class Option:
    name: str
    default: str
    values: Sequence[str] | range
    rule: str
    meaning: str

    @property
    def allowed(self) -> str:
        if isinstance(self.values, range):
            return f"{self.values[0]} to {self.values[-1]}"
        return " or ".join(self.values)

    def read(self, typed: str) -> str:
        """The value as the log spells it."""
        value = typed.strip().lower().replace("-", "_")
        if not isinstance(self.values, range):
            if value in self.values:
                return value
        elif value.isdecimal() and len(value) < 10 and int(value) in self.values:
            return str(int(value))
        raise bad_request(f"The option {self.name} takes {self.allowed}, not {quoted(typed)}.", self.rule)


def with_defaults(options: Sequence[Option], **defaults: str) -> tuple[Option, ...]:
    """The same options with other defaults, for a later version of a game."""
    values = option_values(options, [Setting(name=name, value=value) for name, value in defaults.items()])
    return tuple(replace(option, default=values[option.name]) for option in options)


def option_values(options: Sequence[Option], given: Iterable[Setting]) -> dict[str, str]:
    """A value for every option: the one given, or the default."""
    by_name = {option.name: option for option in options}
    chosen: dict[str, str] = {}
    for setting in given:
        name = setting.name.strip().lower().replace("-", "_")
        if name not in by_name:
            raise bad_request(
                f"There is no option {quoted(setting.name)}.{did_you_mean(name, by_name)}"
                f" The game's options are {', '.join(by_name)}."
            )
        value = by_name[name].read(setting.value)
        if chosen.setdefault(name, value) != value:
            raise bad_request(f"The option {name} is given twice, as {chosen[name]} and as {value}.")
    return {option.name: chosen.get(option.name, option.default) for option in options}
