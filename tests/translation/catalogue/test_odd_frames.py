"""Frames with types that a text file never has."""

import io
import json

import pandas as pd
import polars as pl
import pytest

from genrebridge import InputError


@pytest.mark.parametrize("tag", [b"dub", [b"dub"]])
def test_text_stored_as_bytes_is_read_and_written(shop_bridge, tag):
    table, output = pl.DataFrame({"item": [b"a"], "tag": [tag]}), io.BytesIO()
    shop_bridge.write_items(table, output, add_column="shop", format="json")
    assert [(row["item"], row["shop"]) for row in json.loads(output.getvalue())] == [("a", "Reggae")]


def test_a_missing_number_among_ids_and_a_type_that_arrow_lacks(shop_bridge):
    frame = pd.DataFrame({"isrc": pd.array([7, None], "Int64"), "genre": ["dub", "punk"], "phase": 1j})
    result = shop_bridge.translate_items(frame, top=1)
    assert result[["item", "tag"]].to_numpy().tolist() == [["7", "Reggae"], ["row 2", "Punk"]]


def test_a_column_of_broken_text_is_named(shop_bridge):
    frame = pd.DataFrame({"genre": ["dub"], "path": pd.Series(["caf\udce9.mp3"], dtype=object)})
    with pytest.raises(InputError, match="'path'"):
        shop_bridge.translate_items(frame)


def test_a_period_is_written_as_it_reads(shop_bridge):
    frame, output = pd.DataFrame({"genre": ["dub"], "month": [pd.Period("2020-05")]}), io.BytesIO()
    shop_bridge.write_items(frame, output, add_column="shop", format="csv")
    assert output.getvalue().split() == [b"genre,month,shop", b"dub,2020-05,Reggae"]
