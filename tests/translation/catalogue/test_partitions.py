import pandas as pd
import pytest

from genrebridge.translation.catalogue.options import CatalogueOptions
from genrebridge.translation.catalogue.translation import translate_items

dd = pytest.importorskip("dask.dataframe")
distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **settings) as local, distributed.Client(local):
        yield


def both_ways(bridge, frame, options):
    lazy = translate_items(bridge.model, dd.from_pandas(frame, npartitions=4), options)
    assert isinstance(lazy, dd.DataFrame)
    return lazy.compute(), translate_items(bridge.model, frame, options)


def by_item(result):
    return result.sort_values("item", kind="stable", ignore_index=True)


def test_items_spread_over_partitions(cluster, bridge, rows):
    frame = pd.DataFrame(rows)
    frame.loc[::3, "item"] += " "
    spread, whole = both_ways(bridge, frame, CatalogueOptions(3))
    pd.testing.assert_frame_equal(by_item(spread), by_item(whole), rtol=1e-4)


def test_rows_are_numbered_across_partitions(cluster, cold, rows):
    frame = pd.DataFrame({"title": "Intro", "genre": [row["tag"] for row in rows]})
    spread, whole = both_ways(cold, frame, CatalogueOptions(2))
    pd.testing.assert_frame_equal(by_item(spread), by_item(whole), rtol=1e-4)


def test_empty_partitions_do_not_break_the_numbering(cold):
    frame = pd.DataFrame({"title": list("abcdefgh"), "genre": "dnb"})
    lazy = dd.from_pandas(frame, npartitions=4).query("title in ['c', 'g', 'h']")
    result = translate_items(cold.model, lazy, CatalogueOptions(1)).compute(scheduler="sync")
    assert result["item"].tolist() == [0, 1, 2]


def test_an_added_column_keeps_the_order(cluster, cold, rows):
    spread, whole = both_ways(cold, pd.DataFrame(rows), CatalogueOptions(2, add_column="shop"))
    pd.testing.assert_frame_equal(spread, whole, check_dtype=False)
