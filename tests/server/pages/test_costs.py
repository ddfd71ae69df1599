from tests.cli.test_report_costs import PRICES, ROWS
from tests.features.polls.conftest import Clerk
from tests.features.polls.test_prices import calibrate


async def test_a_panels_page_asks_for_prices_and_then_draws_accuracy_against_cost(sqlite_api):
    await calibrate(Clerk(sqlite_api), ROWS)
    plain = (await sqlite_api.get("/ui/panels/gate")).text
    assert ('name="price:&lt;dear&gt;"' in plain, 'class="scatter"' in plain) == (True, False)

    query = {f"price:{voter}": price for voter, price in PRICES.items()}
    priced = (await sqlite_api.get("/ui/panels/gate", params=query)).text
    assert all(words in priced for words in ('class="scatter"', 'value="0.5"', "of the time, at a cost of 9.5."))
    assert (await sqlite_api.get("/ui/panels/gate", params=query | {"price:cheap": "free"})).status_code == 422
