"""Lists every feature of jurybox, and builds the runtime that the server and the command line share."""

from jurybox.features.analysis.routes import feature as theory
from jurybox.features.benchmarks.routes import feature as benchmarks
from jurybox.features.chat.routes import feature as chat
from jurybox.features.elections.outcomes import Outcomes
from jurybox.features.elections.routes import feature as elections
from jurybox.features.elections.service import Elections, PanelLookUps
from jurybox.features.ensembles.budgets.routes import feature as usage
from jurybox.features.ensembles.erasure import CacheErasure
from jurybox.features.ensembles.routes import feature as ensembles
from jurybox.features.estimates.routes import feature as estimates
from jurybox.features.items.routes import feature as items
from jurybox.features.labelling.queues import Queues
from jurybox.features.labelling.routes import feature as labelling
from jurybox.features.panels.calibrations.lookup import CalibrationFinder
from jurybox.features.panels.erasure import left_by_withdrawals
from jurybox.features.panels.imports.erasure import ImportErasure
from jurybox.features.panels.imports.store import IS_UNFINISHED
from jurybox.features.panels.judges.routes import feature as judges
from jurybox.features.panels.monitoring.drift import DriftWatch
from jurybox.features.panels.monitoring.service import Monitoring
from jurybox.features.panels.observations.inheritance import ObservedInheritance
from jurybox.features.panels.routes import feature as panels
from jurybox.features.panels.tasks.routes import feature as tasks
from jurybox.features.panels.tasks.service import Tasks
from jurybox.features.polls.routes import feature as polls
from jurybox.features.reviews.routes import feature as reviews
from jurybox.infra.retention import Retention
from jurybox.infra.runtime import Runtime
from jurybox.infra.settings import Settings

FEATURES = (
    elections,
    theory,
    polls,
    tasks,
    panels,
    labelling,
    estimates,
    items,
    ensembles,
    chat,
    usage,
    benchmarks,
    reviews,
    judges,
)


def build_runtime(settings: Settings) -> Runtime:
    """Build a runtime with every feature's service. Nothing connects until it is used."""
    runtime = Runtime(settings)
    look_ups = PanelLookUps(
        task=runtime.service(Tasks).get,
        calibration=runtime.service(CalibrationFinder).find,
        drift=runtime.service(DriftWatch).voters,
        inheritance=runtime.service(ObservedInheritance),
        withheld=IS_UNFINISHED,
    )
    runtime.add_service(Elections(runtime, look_ups))
    runtime.add_service(Outcomes(runtime, look_ups.task, look_ups.inheritance))
    for feature in FEATURES:
        if feature.service:
            runtime.service(feature.service)
    runtime.service(Monitoring)
    runtime.service(Queues)
    runtime.service(ImportErasure)
    runtime.service(CacheErasure)
    runtime.service(Retention)
    runtime.log.erase_unneeded(left_by_withdrawals)
    return runtime
