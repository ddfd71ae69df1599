from jurybox.infra.storage.verification import Verification


async def findings_of(api, *receipts):
    """All that `jurybox audit verify` would report about this app's database."""
    return [finding async for finding in Verification(api.runtime.log, receipts).findings()]
