import csv
import io

from tests.features.panels.histories import imported

CSV = {"Content-Type": "text/csv"}


def verdicts(count, **fields):
    """Rows with no gold. Judge `good` is always right, and `yes` only on even items."""
    return [
        {
            "id": f"q{number}",
            "candidates": ["pass", "fail"],
            "votes": {"good": truth_of(f"q{number}"), "yes": "pass"},
            "question": f"Is {number} even?",
            **fields,
        }
        for number in range(count)
    ]


def truth_of(item):
    return "fail" if int(item[1:]) % 2 else "pass"


async def unlabelled(api, count):
    await imported(api, verdicts(count))


async def draw(api, size, purpose="measure", **fields):
    reply = await api.post("/v1/panels/p/samples", json={"size": size, "purpose": purpose, "seed": 0, **fields})
    assert reply.status_code == 201, reply.text
    return reply.json()


async def progress(api, sample):
    return (await api.get(f"/v1/samples/{sample['id']}")).json()


async def sheet_of(api, sample, **params):
    reply = await api.get(f"/v1/samples/{sample['id']}/sheet.csv", params=params)
    assert reply.status_code == 200, reply.text
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"), newline="")))


async def send(api, rows, **params):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return await api.post("/v1/panels/p/outcomes", content=text.getvalue(), headers=CSV, params=params)


async def fill_in(api, sample, positions=None):
    """Answer these rows of the sample's sheet rightly, or all of them."""
    rows = await sheet_of(api, sample)
    for position in range(len(rows)) if positions is None else positions:
        rows[position]["gold"] = truth_of(rows[position]["item"])
    reply = await send(api, rows)
    assert reply.status_code == 201, reply.text
    return reply.json()
