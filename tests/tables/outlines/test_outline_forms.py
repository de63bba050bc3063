import gzip
import json
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

from genrebridge.errors import InputError
from genrebridge.tables.entry import Entry
from genrebridge.tables.layout import ItemColumns
from genrebridge.tables.outlines import read_outline

TREE = [("Jazz",), ("Rock",), ("Rock", "Punk"), ("Rock", "Punk", "Oi!")]


@pytest.fixture
def read(tmp_path):
    def read(name, text, *arguments):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_outline(tmp_path / name, *arguments)

    return read


def paths(entries):
    return [entry.path for entry in entries]


def counts(entries):
    return {entry.label: entry.count for entry in entries}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# mine\nRock > Punk > Oi!\n\n Jazz \n"),
        ("a.txt", "Rock|Punk|Oi!\nJazz"),
        ("a.txt", "Rock -> Punk -> Oi!\nJazz"),
        ("a.txt", "name,parent\nJazz,\nPunk,Rock\nOi!,Punk"),
        ("a.stats", "genre/subgenre\trecordings\nRock---Punk---Oi!\t3\nJazz\t4\n"),
        ("a.stats", "Export\n\ngenre/subgenre;recordings\nRock---Punk---Oi!;3\nJazz;4\n"),
        ("a.yaml", "- Rock:\n  - Punk:\n    - Oi!\n- Jazz\n"),
        ("a.yml", "version: 2\ngenres:\n  Rock:\n    Punk: Oi!\n  Jazz: null\n"),
        ("a.yaml", "Rock: {Punk: &oi [Oi!]}\nJazz:\n---\nRock: {Punk: *oi}"),
        ("a.yaml", "Rock: {description: loud, children: {Punk: [Oi!]}}\nJazz: []"),
        ("a.json", '{"Rock": {"Punk": ["Oi!"]}, "Jazz": null, "Rock": []}'),
        ("a.json", '{"genres": ["Jazz", "Rock > Punk > Oi!"]}'),
        ("a.json", '[{"name": "Jazz"}, {"name": "Rock", "sub": [{"name": "Punk", "children": ["Oi!"]}]}]'),
        ("a.json", '{"1": {"name": "Jazz"}, "2": {"name": "Rock", "subgenres": {"Punk": {"9": "Oi!"}}}}'),
        (
            "a.json",
            '[{"id": 1, "name": "Jazz"}, {"id": 2, "name": "Rock", "parent": null},'
            '{"id": 3, "name": "Punk", "parent": 2}, {"id": 4, "name": "Oi!", "parent": {"id": 3}}]',
        ),
        ("a.csv", "id,parent_id,title\n4,3,Oi!\n3,2.0,Punk\n2,0,Rock\n1,NULL,Jazz"),
        ("a.csv", "ID;Genre;Parent\n4;Oi!;punk\n3;Punk;Rock\n2;Rock;Rock\n1;Jazz;"),
        ("a.csv", "id,parent,Stil\nj,,Jazz\nr,,Rock\np,r,Punk\no,p,Oi!"),
        ("a.csv", "parent,child\nRock,Punk\nPunk,Oi!\n,Jazz"),
        ("a.csv", "Level 1,Level 2,Level 3\nRock,Punk,Oi!\nJazz,,"),
        ("a.csv", "Genre\nJazz\nRock > Punk > Oi!"),
        ("a.csv", "Jazz\nRock > Punk > Oi!"),
        ("a.tsv", "id\tname\tpath\n1\tJazz\tJazz\n2\tOi!\tRock|Punk|Oi!"),
    ],
)
def test_every_form_of_one_tree(read, name, text):
    entries = read(name, text)
    assert paths(entries) == TREE
    assert [entry.parents for entry in entries] == [(), (), (("Rock",),), (("Rock", "Punk"),)]


@pytest.mark.parametrize(
    "source",
    [
        iter(["Rock>Punk>Oi!", "Jazz", None, " "]),
        pd.Series(["Rock>Punk>Oi!", "Jazz", None]),
        {"Rock": [{"Punk": ("Oi!",)}], "Jazz": None},
        pd.DataFrame(
            {"id": [1, 2, 3, 4], "name": ["Jazz", "Rock", "Punk", "Oi!"], "parent": [None, None, 2, 3]}
        ),
        pl.DataFrame({"anything": ["Jazz", "Rock|Punk|Oi!"]}),
    ],
    ids=lambda source: type(source).__name__,
)
def test_python_values(source):
    assert paths(read_outline(source)) == TREE


def test_a_list_is_plain_lines(read):
    tags = [
        '"black n roll"',
        "#1 hits",
        ">_<",
        "Folk, World, & Country",
        "NA",
        "Pop/Rock",
        "R&B; Instrumental",
    ]
    assert read("a.txt", "\n".join(tags)) == [Entry((tag,)) for tag in tags]


def test_scalars_stay_text(read):
    assert paths(read("a.yaml", "[no, 2.0, null, 010, 1:30]")) == [
        ("010",),
        ("1:30",),
        ("2.0",),
        ("no",),
        ("null",),
    ]
    assert paths(read("a.json", "[2.10, 311]")) == [("2.10",), ("311",)]


def test_children_is_a_genre_and_a_note_is_not():
    music = {
        "children": ["lullaby"],
        "rock": 17,
        "pop": True,
        "jazz": "It came from New Orleans around 1900.",
    }
    assert [entry.label for entry in read_outline({"music": music})] == [
        "music",
        "children",
        "lullaby",
        "jazz",
        "pop",
        "rock",
    ]


def test_one_path_with_two_ids_is_one_entry_in_the_files_spelling(read):
    assert read("a.tsv", "id\tpath\n10\tMusic > Rock\n9\tMusic > Rock") == [
        Entry(("Music",), written_path="Music"),
        Entry(("Music", "Rock"), (("Music",),), "Music > Rock", ("9", "10")),
    ]
    assert read("a.txt", "a---b---c")[1].written_path == "a---b"


def test_a_label_under_two_parents_is_two_tags_unless_it_has_one_id(read):
    both = [("dance",), ("dance", "hardcore"), ("rock",), ("rock", "hardcore")]
    assert paths(read("a.yaml", "{rock: [hardcore], dance: [hardcore]}")) == both
    assert paths(read("a.csv", "name,parent\nhardcore,rock\nhardcore,dance")) == both
    assert paths(read("a.csv", "genre,styles\nrock,hardcore\ndance,hardcore")) == both
    entries = read("a.csv", "id,name,parent,count\n1,rock,,\n2,folk,,\n3,folk rock,1,7\n3,folk rock,2,7")
    assert entries[1] == Entry(("folk", "folk rock"), (("folk",), ("rock",)), ids=("3",), count=7)


def test_a_cycle_loads_with_its_links(read):
    entries = read("a.csv", "name,parent\nb,c\nc,b\na,c")
    parents = {entry.label: [path[-1] for path in entry.parents] for entry in entries}
    assert parents == {"a": ["c"], "b": ["c"], "c": ["b"]}


def test_aliases_and_counts(read):
    expected = [Entry(("Hip Hop",), aliases=("hiphop", "rap"), count=1200)]
    assert read("a.csv", 'name,synonyms,count\nHip Hop,rap; hiphop,"1,200"') == expected
    assert read_outline([{"name": "Hip Hop", "aliases": ["rap", "hiphop"], "count": 1200}]) == expected


LONG = "item,system,tag\n1,a,rock\n1,a,rock\n2,a,rock\n2,a,R&B; Soul\n1,b,jazz\n"
WIDE = 'id,a,b\n1,rock,jazz\n2,"rock, pop",\n'


@pytest.mark.parametrize(
    ("text", "system", "expected"),
    [
        (LONG, "a", {"rock": 2, "R&B; Soul": 1}),
        (LONG, "B", {"jazz": 1}),
        (WIDE, "a", {"rock": 2, "pop": 1}),
        ("item,system,tag\n1,a,rock", "file name", {"rock": 1}),
        ("Title,Genre\nOne,Rock; Pop\nTwo,Rock\nThree,", "file name", {"Rock": 2, "Pop": 1}),
        ("path,genre\n/a.mp3,Rock\n/b.mp3,Pop", None, {"Rock": 1, "Pop": 1}),
        ("id,genre\n1,Rock\n2,Rock\n3,Pop", None, {"Rock": 2, "Pop": 1}),
        ("genre\nRock\nRock\nPop", None, {"Rock": 2, "Pop": 1}),
        ("artist,genres\nA,\"['a, b', 'c']\"", None, {"a, b": 1, "c": 1}),
        (
            "recordingmbid,releasegroupmbid,genre1,genre2\nx,y,rock,rock---indie\nz,y,rock,",
            "discogs",
            {"rock": 2, "indie": 1},
        ),
    ],
)
def test_an_item_table_gives_its_distinct_tags(read, text, system, expected):
    assert counts(read("a.csv", text, system)) == expected


def test_item_tables_as_json_and_with_named_columns(read):
    rows = [{"item": "1", "tags": ["rock", "pop"]}, {"item": "2", "tags": ["rock"]}]
    assert counts(read("a.json", json.dumps(rows))) == {"rock": 2, "pop": 1}
    assert counts(read("a.csv", "Nr,Stil\n1,rock\n2,rock", None, ItemColumns(tags=["Stil"]))) == {"rock": 2}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", LONG, "several systems .'a', 'b'.: say which, as in a=FILE"),
        ("a.csv", WIDE, "several systems"),
        ("a.csv", "name,genre\nA,rock\nB,rock", "whether 'name' names items or tags"),
        ("a.csv", "x,y\n1,2", "which of its columns"),
        ("a.csv", "id,name,parent\n1,rock,7", "parent of 'rock' is '7', but no row has that id"),
        ("a.csv", "id,name,parent\n1,rock,\n1,pop,\n2,punk,1", "'1' belongs to both 'pop' and 'rock'"),
        ("a.csv", "id,name,parent\n1,core,a\n2,core,b\n3,gabber,core", "several tags have that name"),
        ("a.csv", "id,name,parent\n1,,\n2,punk,1", "id '1' has no name"),
        ("a.csv", "genre,subgenre\nrock,punk\n,metal", "'metal' has nothing in the column 'genre'"),
        ("a.csv", "name,parent\n", "holds no tags"),
        ("a.yaml", "rock\npop", "one value, not a list"),
        ("a.yaml", "rock: [punk\npop: 1", "not valid YAML.*line"),
        ("a.yaml", "[rock]: punk", "where the name of a tag should be"),
        ("a.json", '[{"id": 1, "name": null, "children": ["punk"]}]', "has no name"),
        ("a.json", '["rock",\n', "not valid JSON.*line 2"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(read, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(name, text)


def test_lists_and_trees_load_without_polars(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"rock"))
    (tmp_path / "a.stats").write_text("genre/subgenre\trecordings\nrock\t3")
    (tmp_path / "a.yaml").write_text("rock: []")
    code = (
        "import os, sys; from genrebridge.tables.outlines import read_outline;"
        "print(*(read_outline(name)[0].label for name in os.listdir()), 'polars' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert output.split() == ["rock", "rock", "rock", "False"]


def test_real_lists_load_line_for_line(data):
    for path in [*data.glob("artists/*.txt"), data / "vocabularies" / "beets-genres.txt"]:
        assert paths(read_outline(path)) == sorted({(line,) for line in path.read_text().splitlines()})
    for path in data.glob("acousticbrainz/*.stats"):
        rows = [line.split("\t") for line in path.read_text().splitlines()[1:]]
        assert {e.written_path: e.count for e in read_outline(path)} == {row[0]: int(row[1]) for row in rows}


def test_real_trees_and_tables(data):
    folder = data / "vocabularies"
    fma = {id: entry for entry in read_outline(folder / "fma-genres.csv") for id in entry.ids}
    for id, _, _, title, top in pl.read_csv(folder / "fma-genres.csv", infer_schema=False).rows():
        assert (fma[id].label, fma[id].path[0]) == (title.strip(), fma[top].label)
    itunes = {
        id: entry.written_path for entry in read_outline(folder / "itunes-genres.tsv") for id in entry.ids
    }
    assert itunes == dict(
        pl.read_csv(folder / "itunes-genres.tsv", separator="\t", infer_schema=False).rows()
    )
    assert ("african", "benga") in paths(read_outline(folder / "beets-genres-tree.yaml"))
    artists = data / "artists"
    assert paths(read_outline(artists / "annotations.tsv", "spotify")) == paths(
        read_outline(artists / "spotify.txt")
    )


@pytest.mark.parametrize("step", ["\t", "  ", "    "])
def test_an_indented_list_is_a_hierarchy(tmp_path, step):
    (tmp_path / "v.txt").write_text(
        "Rock\n>Punk\n>>Hardcore\n\n# note\nDance\n>Hardcore\n".replace(">", step)
    )
    paths = {" > ".join(entry.path) for entry in read_outline(tmp_path / "v.txt")}
    assert paths == {"Rock", "Rock > Punk", "Rock > Punk > Hardcore", "Dance", "Dance > Hardcore"}


@pytest.mark.parametrize("text", ["a\n b\n c", "a\n  b\nc", "  a\n  b\n  c", "a\n  b\n   c"])
def test_stray_spaces_make_no_hierarchy(tmp_path, text):
    (tmp_path / "v.txt").write_text(text)
    assert [entry.path for entry in read_outline(tmp_path / "v.txt")] == [("a",), ("b",), ("c",)]
