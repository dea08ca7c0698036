import json
import re
from pathlib import Path

import jsonschema
import pytest
from support import ROOT, made_up_record

from pcbench.records import store

SCHEMA = json.loads((ROOT / "pcbench/records/record.schema.json").read_text())


def test_a_record_survives_the_disk_and_is_never_overwritten(tmp_path):
    record = made_up_record(error="a list [\n1, 2] in a message")
    path = store.save(record, tmp_path)
    assert store.load(path) == record
    with pytest.raises(FileExistsError):
        store.save(record, tmp_path)
    assert list(path.parent.iterdir()) == [path]


def test_the_schema_names_exactly_the_records_fields():
    document = made_up_record().to_dict()
    jsonschema.validate(document, SCHEMA)
    assert list(SCHEMA["properties"]) == list(document)
    for section in ("protocol", "hardware", "run", "latency_ms"):
        assert list(SCHEMA["properties"][section]["properties"]) == list(document[section])


def test_reference_records_are_valid_and_read_only_on_request():
    paths = list((ROOT / "results/reference").glob("*/*/*/*.json"))
    for path in paths:
        jsonschema.validate(json.loads(path.read_text()), SCHEMA)
    assert len(store.load_all(Path("none"), reference=True)) == len(paths) > 0
    assert not {path.stem for path in paths} & {r.id for r in store.load_all(ROOT / "results")}


@pytest.mark.parametrize(
    ("text", "cause"), [('{"format": 2}', "newer"), ("[]", "not a pcbench record"), ("{", "line 1")]
)
def test_an_unreadable_record_is_named(tmp_path, capsys, text, cause):
    store.save(made_up_record(), tmp_path).write_text(text)
    sound = made_up_record()
    store.save(sound, tmp_path)
    assert store.load_all(tmp_path) == [sound]
    assert re.search(rf"left out .*\.json: .*{cause}", capsys.readouterr().err)
