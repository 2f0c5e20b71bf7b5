"""Tables of rules, such as the meanings of operations, that are filled by a decorator."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Rule = TypeVar("Rule")


class Registry(dict[Key, Rule]):
    def rule_for(self, *keys: Key) -> Callable[[Rule], Rule]:
        def register(rule: Rule) -> Rule:
            self.update(dict.fromkeys(keys, rule))
            return rule

        return register
