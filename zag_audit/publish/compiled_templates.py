"""`CompiledTemplates`, which keeps Jinja2's compiled templates between runs."""

from jinja2.bccache import Bucket, BytecodeCache

from zag_audit.core.cache import Cache


class CompiledTemplates(BytecodeCache):
    """The compiled templates of one `kind` of environment. Jinja2 uses one only if its source is the same."""

    def __init__(self, store: Cache, kind: str) -> None:
        self._store, self._name = store, f"{kind} templates"
        self._compiled = store.read(self._name, dict[str, bytes]) or {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._compiled.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[bucket.key] = bucket.bytecode_to_string()
        self._store.write(self._name, self._compiled)
