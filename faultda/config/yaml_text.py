"""YAML as people type it. Every scalar stays text, so `007` and `no` remain labels; whoever
declares a key turns its text into a number."""

import re
from typing import Any

import yaml

from faultda.core import limits
from faultda.core.errors import InputError

_MERGE = "tag:yaml.org,2002:merge"


class _TextLoader(yaml.BaseLoader):
    """Knows `null` and `<<`, and no other type."""


_TextLoader.add_implicit_resolver("tag:yaml.org,2002:null", re.compile(r"^(~|null|)$"), None)
_TextLoader.add_implicit_resolver(_MERGE, re.compile(r"^<<$"), None)


def parse_yaml(text: str) -> Any:
    indents = "".join(re.findall(r"^[ \t]+(?=[^\s#])", text, flags=re.MULTILINE))
    if "\t" in indents and " " in indents:
        tab = re.search(r"^ *\t\s*[^\s#]", text, flags=re.MULTILINE)
        line = text.count("\n", 0, tab.start() if tab else 0) + 1
        raise InputError(f"line {line} is indented with a tab and others with spaces; use spaces.")
    text = text.replace("\t", "  ").replace("\xa0", " ")
    try:
        _check_nesting(text)
        root = yaml.compose(text, _TextLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        where = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        context = f" ({error.context})" if error.context else ""
        raise InputError(f"{where}not valid YAML: {error.problem}{context}.") from None
    except yaml.YAMLError as error:
        raise InputError(f"not valid YAML: {str(error).splitlines()[0]}.") from None
    return None if root is None else _Builder().build(root, depth=0)


def _check_nesting(text: str) -> None:
    depth = 0
    for event in yaml.parse(text, _TextLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        _check_depth(depth)


def _check_depth(depth: int) -> None:
    if depth > limits.CONFIG_DEPTH:
        raise InputError(f"the nesting is deeper than the limit of {limits.CONFIG_DEPTH} levels.")


class _Builder:
    """Plain lists and dicts from YAML nodes, with each alias copied out and counted."""

    def __init__(self) -> None:
        self._values = 0

    def build(self, node: yaml.Node, depth: int) -> Any:
        _check_depth(depth)
        self._values += 1
        if self._values > limits.CONFIG_VALUES:
            raise InputError(
                f"its aliases expand past the limit of {limits.CONFIG_VALUES:,} values."
            )
        if node.tag.rpartition(":")[2] not in ("str", "seq", "map", "null", "int", "float"):
            raise InputError(f"line {node.start_mark.line + 1}: the tag {node.tag} is not allowed.")
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth + 1)
        return None if node.tag.endswith(":null") else node.value

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value_node in node.value:
            where = f"line {key.start_mark.line + 1}"
            value = self.build(value_node, depth)
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(f"{where}: a key must be a plain name.")
            if key.tag == _MERGE:
                for base in value if isinstance(value, list) else [value]:
                    if not isinstance(base, dict):
                        raise InputError(f"{where}: '<<' can only merge mappings.")
                    merged = base | merged
            elif value is None and ":" in key.value:
                raise InputError(f"{where}: '{key.value}' needs a space after its colon.")
            elif key.value in own:
                raise InputError(f"{where}: duplicate key '{key.value}'.")
            else:
                own[key.value] = value
        return merged | own
