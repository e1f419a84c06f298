"""The test that every sport joins: the future cannot change an edition."""

import shutil

import polars as pl

from tests.support.commands import pressbox


def assert_future_cannot_leak(sport, data, as_of, scramble, scratch):
    """Publish from `data`, and from a copy that `scramble(folder, as_of)` has rewritten, and compare what is stored.

    `scramble` changes every result from `as_of` on, and deletes whatever else was not known by then.
    Returns the first home, for further checks.
    """
    scrambled = scratch / "scrambled"
    shutil.copytree(data / sport, scrambled / sport, copy_function=shutil.copyfile)
    for folder in scrambled.rglob("*/"):
        folder.chmod(0o755)
    before = _contents(scrambled, "**/*.*")
    scramble(scrambled / sport, as_of)
    assert _contents(scrambled, "**/*.*") != before, "nothing was scrambled"

    published = []
    for name, folder in (("true-home", data), ("scrambled-home", scrambled)):
        pressbox("replay", sport, "--from", as_of, "--to", as_of, "--daily", "--data", folder, "--home", scratch / name)
        published.append(stored_editions(scratch / name))
    assert any(f"rankings_{as_of}" in name for name in published[0])
    assert published[0].keys() == published[1].keys()
    changed = [name for name in published[0] if published[0][name] != published[1][name]]
    assert not changed, f"the future changed {changed}"
    return scratch / "true-home"


def stored_editions(home, within=""):
    """Every CSV and every table of state, by path."""
    state = _contents(home / "editions", f"{within}**/*.parquet")
    state = {path: pl.read_parquet(rows).write_ndjson() for path, rows in state.items()}
    return _contents(home / "editions", f"{within}**/*.csv") | state


def _contents(folder, pattern):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.glob(pattern) if path.is_file()}
