from jurybox.infra.cache import LruCache


def test_a_value_is_found_only_under_its_stamp():
    cache = LruCache(1)
    cache.put("a", 1, stamp="then")
    assert (cache.get("a", "then"), cache.get("a", "now")) == (1, None)


def test_the_least_recently_used_make_room_by_weight():
    cache = LruCache(4)
    for key in "abcc":
        cache.put(key, key)
    cache.get("a")
    cache.put("d", "d", weight=2)
    assert [cache.get(key) for key in "abcd"] == ["a", None, "c", "d"]
