"""Lists a panel's items one by one: which of them a filter keeps, and the row that each becomes."""

from jurybox.core.items.filters import PANEL, ItemFilter, worst_items
from jurybox.core.items.listing import ItemSource, ListedItem, list_items

__all__ = ["PANEL", "ItemFilter", "ItemSource", "ListedItem", "list_items", "worst_items"]
