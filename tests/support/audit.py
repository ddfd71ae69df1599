"""A check of the audit log, for tests that run the app in their own process."""

from jurybox.infra.storage.verification import Verification


async def findings_of(api, *receipts):
    """Return everything that `jurybox audit verify` would report about this app's database."""
    return [finding async for finding in Verification(api.runtime.log, receipts).findings()]
